import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { play, refusal, script } from "../support/play.ts";
import { repository } from "../support/scratch.ts";
import { json } from "./run.ts";

/** An agent with no thread is given the brief in each turn. */
const inTurn = (n, code) => script(`if [ $XONE_TURN = ${n} ]; then ${code}; fi`);
const changedLines = (patch) => patch.match(/^[-+](?![-+]{2}).*/gm) ?? [];

async function change(xone, id, code) {
  const { turns } = await xone.get(id);
  await xone.call("task.feedback", { id, text: inTurn(turns.length + 1, code) });
  return xone.settled(id);
}

test("diff --new shows what changed since the last whole look, and a glance is not a look", async (t) => {
  const xone = await play(t);
  await xone.finish(repository(), inTurn(1, "echo one > a"));
  const first = await xone.cli(["diff", 1, "--new"]);
  assert.deepEqual(changedLines(first.stdout), ["+one"]);
  assert.match(first.stderr, /not looked before/);

  await change(xone, 1, "echo two >> a");
  assert.equal((await xone.call("report.get")).ready.items[0].look, "older");
  for (const glance of [["--stat"], ["--json"], ["--peek"], ["--from", 0]]) await xone.cli(["diff", 1, ...glance]);
  const watching = await xone.cli(["diff", 1, "--new"], { env: { XONE_SOCKET: xone.watchSocket } });
  assert.deepEqual([watching.code, changedLines(watching.stdout)], [0, ["+two"]]);
  assert.deepEqual(changedLines((await xone.cli(["diff", 1, "--new"])).stdout), ["+two"]);
  assert.match((await xone.cli(["diff", 1, "--new"])).stderr, /^Nothing new/);
  await assert.rejects(xone.call("task.look", { id: 1, commit: "0".repeat(40) }), refusal("not-found"));
  await assert.rejects(xone.call("task.diff", { id: 1, new: true, from: 0 }), refusal("invalid"));
});

test("what comes with a new base is not new work, and how a conflict with it was resolved is", async (t) => {
  const xone = await play(t);
  const folder = repository({ f: "1\n2\n3\n4\n5\n6\n" });
  const edit = (line, text) => `sed '${line}s/.*/${text}/' f > g; mv g f`;
  await xone.finish(folder, inTurn(1, edit(1, "theirs")));
  const seen = await xone.finish(folder, inTurn(1, edit(6, "mine")), { after: 1 });
  const moveBase = async (code) => {
    const { head } = await change(xone, 1, code);
    return xone.when(2, ({ state, base }) => base === head && state !== "queued" && state !== "running");
  };
  await moveBase(`${edit(1, "moved")}; touch theirs`);
  // The look is noted late, as when the task moves while the person reads.
  await xone.call("task.look", { id: 2, commit: seen.head });
  assert.deepEqual((await xone.call("task.diff", { id: 2, new: true })).files, []);
  assert.deepEqual(changedLines((await xone.call("task.diff", { id: 2, to: 1 })).patch), ["-6", "+mine"]);
  await change(xone, 2, "echo more >> f");
  assert.deepEqual(changedLines((await xone.cli(["diff", 2, "--new"])).stdout), ["+more"]);
  assert.match((await xone.cli(["timeline", 2])).stdout, /^m1 +merge .*Merge the work of task 1/m);
  assert.match((await xone.cli(["attach", 2])).stdout, /● Merge the work of task 1 · point m1/);

  await moveBase(edit(6, "clash"));
  assert.match((await xone.cli(["show", 2])).stdout, /After +task 1[\s\S]*✗ Merge conflicts remain unresolved: f/);
  await change(xone, 2, "grep -v -e '^[<=>]' -e clash f > g; mv g f");
  const { patch, look } = await xone.call("task.diff", { id: 2, new: true });
  assert.deepEqual([look.moved, look.conflicts], [true, ["f"]]);
  assert.deepEqual(
    changedLines(patch).filter((line) => !/^-[<=>]{7}/.test(line)),
    ["-clash"],
  );
});

test("feedback quotes lines as git has them, and a place that does not exist sends nothing", async (t) => {
  const xone = await play(t);
  const folder = repository({ old: "gone\n", "sub dir/é*.txt": "\ufeffone\r\ntwo\r\nthree", image: "\0\0" });
  const { base } = await xone.finish(folder, script("rm -f old"));
  const faults = {
    "old:1": /is not a file/,
    "sub dir:1": /is not a file/,
    "sub dir/:1": /is not a file/,
    "../outside:1": /is not a file/,
    "image:1": /is not text/,
    "README.md:2": /ends at line 1/,
    "README.md:2-1": /backwards/,
  };
  for (const [place, cause] of Object.entries(faults)) {
    const [, path, line, endLine = line] = /(.*):(\d)(?:-(\d))?/.exec(place);
    const quotes = [{ path, line: Number(line), endLine: Number(endLine) }];
    await assert.rejects(xone.call("task.feedback", { id: 1, text: "No", quotes }), refusal("invalid", cause));
  }
  assert.equal((await xone.cli(["feedback", 1, "No", "--quote", "README.md"])).code, 2);
  await assert.rejects(xone.call("task.feedback", { id: 1 }), refusal("invalid", /empty/));
  assert.equal((await xone.get(1)).turns.length, 1);

  await xone.cli(["feedback", 1, "Why?", "--quote", "./sub dir/é*.txt:1-3", "-q", "README.md:1:7:"]);
  await xone.settled(1);
  assert.ok(
    xone.prompt(1, 2).includes("sub dir/é*.txt:1-3:\n> one\n> two\n> three\n\nREADME.md:1:\n> # Sample\n\nWhy?"),
  );
  await xone.call("task.feedback", { id: 1, quotes: [{ path: "old", line: 1, commit: base, text: "Keep it" }] });
  await xone.settled(1);
  assert.ok(xone.prompt(1, 3).includes("old:1, before the task's changes:\n> gone\n\nKeep it"));
});

test("feedback for several tasks reaches all of them or none, and leaves no attachment behind", async (t) => {
  const xone = await play(t);
  const folder = repository();
  const one = await xone.finish(folder, script("echo x > a"));
  await xone.finish(folder, script("echo x > b"));
  await xone.call("queue.pause");
  await xone.call("task.discard", { id: (await xone.add(folder)).id });
  const attach = ["--attach", join(folder, "README.md")];
  for (const args of [["1,2,3"], ["1,9"], ["1,2", "--quote", "a:1"]]) {
    assert.equal((await xone.cli(["feedback", args[0], "No", ...args.slice(1), ...attach])).code, 1);
  }
  assert.deepEqual([await xone.get(1), readdirSync(join(one.folder, "attachments"))], [one, []]);

  const { others, ...first } = await json(xone, ["feedback", "1,2,1", "Yes", ...attach]);
  assert.deepEqual(
    [first, ...others].map(({ id, state, attachments }) => [id, state, attachments.length]),
    [
      [1, "queued", 1],
      [2, "queued", 1],
    ],
  );
  for (const id of [1, 2]) assert.equal((await xone.events(id)).filter(({ type }) => type === "feedback").length, 1);
});
