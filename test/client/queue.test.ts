import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { repository, scratch, writeFiles } from "../support/scratch.ts";
import { shell, startXone } from "../support/xone.ts";
import { json, onTerminal } from "./run.ts";

async function paused(t) {
  const xone = await startXone(t, { agent: "a", agents: { a: shell("echo x > x"), b: shell("true") } });
  await xone.call("queue.pause");
  return { xone, cwd: repository({ "docs/notes.txt": "Notes\n" }) };
}

/** An editor that puts `text` before what the file holds. */
function editorWriting(text) {
  const folder = scratch();
  writeFiles(folder, { text, "edit.sh": `cat ${folder}/text "$1" > ${folder}/saved && cp ${folder}/saved "$1"` });
  return { EDITOR: `sh ${folder}/edit.sh`, TMPDIR: scratch() };
}

test("add passes its options on, takes paths from the current folder, and keeps notes off stdout", async (t) => {
  const { xone, cwd } = await paused(t);
  writeFiles(cwd, { "README.md": "Edited\n" });
  const options = ["--agent", "b", "--judge", "none", "--check", "one", "--check", "two", "--attach", "notes.txt"];
  const { stdout, stderr } = await xone.cli(["add", "Work", ...options, "--json"], { cwd: join(cwd, "docs") });
  const task = JSON.parse(stdout);
  assert.deepEqual(task, await xone.get(task.id));
  assert.deepEqual([task.project, task.agent, task.judge, task.checks], [cwd, "b", "none", ["one", "two"]]);
  assert.equal(task.attachments[0].name, "notes.txt");
  assert.match(stderr, /uncommitted/i);
  assert.deepEqual((await json(xone, ["add", "Work", "--no-check", "--project", cwd])).checks, []);
});

test("a brief on stdin is the same however it was saved, and what is not text is refused", async (t) => {
  const { xone, cwd } = await paused(t);
  const windows = "\ufeffCafé\r\n\r\n  Details\r\n";
  for (const stdin of ["Café\n\n  Details\n", windows, Buffer.from(windows, "utf16le")]) {
    assert.equal((await json(xone, ["add", "-"], { cwd, stdin })).brief, "Café\n\n  Details");
  }
  const refusal = async (stdin) => (await json(xone, ["add", "-"], { cwd, stdin })).error;
  assert.match((await refusal(Buffer.from("Café", "latin1"))).message, /not UTF-8/);
  assert.match((await refusal("\r\n")).message, /empty/);
  assert.equal((await refusal("x".repeat(9 * 2 ** 20))).code, "limit");
  assert.equal((await refusal('"'.repeat(5 * 2 ** 20))).code, "limit");
  assert.equal((await xone.call("task.list")).length, 3);
});

test("on a terminal the editor supplies a missing text, and its draft is then removed", async (t) => {
  const { xone, cwd } = await paused(t);
  const env = editorWriting("# Title\n");
  await onTerminal(xone, ["add"], { cwd, env });
  assert.equal((await xone.get(1)).brief, "# Title");
  await onTerminal(xone, ["edit", 1], { env });
  assert.equal((await xone.get(1)).brief, "# Title\n# Title");
  await onTerminal(xone, ["feedback", 1], { env: { ...env, EDITOR: "false", VISUAL: env.EDITOR } });
  assert.equal((await xone.events(1)).find(({ type }) => type === "feedback").text, "# Title");

  const cancelled = await onTerminal(xone, ["add"], { cwd, env: { ...env, EDITOR: "true" } });
  assert.match(cancelled.stderr, /empty, so nothing was sent/);
  assert.deepEqual(readdirSync(env.TMPDIR), []);
});

test("text written in the editor is kept if the daemon refuses it", async (t) => {
  const { xone, cwd } = await paused(t);
  const { error } = await json(xone, ["add", "--editor", "--agent", "nobody"], {
    cwd,
    env: editorWriting("An hour's work"),
  });
  assert.match(error.message, /nobody/);
  assert.equal(readFileSync(error.next.match(/< (\S+)$/)[1], "utf8"), "An hour's work\n");
});

test("edit, move, pause and resume change the queue and say so", async (t) => {
  const { xone, cwd } = await paused(t);
  for (const brief of ["One", "Two"]) await xone.add(cwd, brief);
  const edited = await json(xone, ["edit", "#2", "--agent", "b"]);
  assert.deepEqual([edited.agent, edited.brief], ["b", "Two"]);
  await xone.call("task.edit", { id: 2, judge: "b", check: ["false"] });
  const { judge, checks } = await json(xone, ["edit", 2, "--default-judge", "--default-checks"]);
  assert.deepEqual([judge, checks], [null, null]);
  assert.equal((await xone.cli(["move", 2, "--before", 1])).stdout, "Task 2 is now before task 1 in the queue.\n");
  assert.match((await xone.cli(["ls"])).stdout, /Two.*\n.*One/);

  assert.deepEqual((await json(xone, ["pause", "--project", "."], { cwd })).pausedProjects, [cwd]);
  assert.match((await xone.cli(["status"])).stdout, /The queue is paused.*\n.*project is paused/);
  await xone.cli(["resume"]);
  assert.equal((await xone.settled(1)).state, "done");
});

test("the table shows 50 of a state and counts the rest, while JSON has them all", async (t) => {
  const { xone, cwd } = await paused(t);
  await Promise.all(Array.from({ length: 53 }, () => xone.add(cwd)));
  await xone.add(repository());
  const { stdout } = await xone.cli(["ls"]);
  assert.equal(stdout.match(/^ ?\d+ +queued/gm).length, 50);
  assert.match(stdout, /and 4 more queued/);
  assert.match((await xone.cli(["ls", "--project", cwd, "--limit", 2])).stdout, /and 51 more queued/);
  assert.equal((await json(xone, ["ls"])).length, 54);
});

test("JSON lists tasks of several pages once each, in queue order", async (t) => {
  const { xone, cwd } = await paused(t);
  assert.deepEqual(await json(xone, ["ls"]), []);
  await xone.call("batch.add", { project: cwd, text: Array.from({ length: 401 }, (_, n) => `- Task ${n}\n`).join("") });
  await xone.call("task.move", { id: 300, first: true });
  await xone.call("task.discard", { id: 200 });
  const listed = await json(xone, ["ls", "--project", cwd]);
  assert.deepEqual([listed.length, listed[0].id], [400, 300]);
  assert.deepEqual(listed, await xone.call("task.list"));
  assert.equal((await json(xone, ["ls", "--all"])).length, 401);
  assert.deepEqual(await json(xone, ["ls", "--project", scratch()]), []);
});

test("a refusal exits with 1 and gives the cause and the next step", async (t) => {
  const { xone } = await paused(t);
  const { code, stdout, stderr } = await xone.cli(["show", 9]);
  const { error } = await json(xone, ["show", 9]);
  assert.deepEqual([code, stdout, error.code], [1, "", "not-found"]);
  assert.equal(stderr, `Error: ${error.message}\nNext: ${error.next}\n`);
});
