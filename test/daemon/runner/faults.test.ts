import assert from "node:assert/strict";
import { chmodSync, existsSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import Sqlite from "better-sqlite3";
import { call, held, httpError, say, scriptedModel } from "../../support/model.ts";
import { changed, checks, fileOn, outcomes, play, refusal, script } from "../../support/play.ts";
import { connect } from "../../support/rpc.ts";
import { git, repository, until } from "../../support/scratch.ts";
import { makeXone } from "../../support/xone.ts";

/** What a drive that only claims to sync leaves of an object after a power cut. */
function truncate(project, revision) {
  const id = git(project, "rev-parse", revision);
  const file = join(project, ".git/objects", id.slice(0, 2), id.slice(2));
  chmodSync(file, 0o644);
  writeFileSync(file, "");
}

for (const [what, revision] of [
  ["commit", ""],
  ["tree", "^{tree}"],
  ["file", ":b.txt"],
]) {
  test(`a head whose ${what} is damaged falls back to the last intact checkpoint, and says so`, async (t) => {
    const write = (path) => call("write", { path, content: `text of ${path}` });
    const hold = held();
    const model = await scriptedModel(t, [write("a.txt"), write("b.txt"), say("Done"), hold.step, say("Redone")]);
    const xone = await play(t, { agent: "local", judge: "none", agents: { local: model.agent() } });
    const project = repository({ "xone.toml": checks(xone.cue.hold("gate")) });
    const { id, branch } = await xone.add(project);
    await xone.cue.reached("gate");
    await xone.kill();
    truncate(project, branch + revision);
    xone.cue.release("gate");

    await xone.start();
    const intact = what === "commit" ? ["1.2", ["a.txt", "b.txt"]] : ["1.1", ["a.txt"]];
    assert.match((await hold.reached).last, new RegExp(`head was damaged.*point ${intact[0]}`));
    assert.deepEqual(changed(await xone.get(id)), intact[1]);
    assert.ok((await xone.events(id)).some(({ type, text }) => type === "notice" && /damaged/.test(text)));
    hold.release(write("b.txt"));
    const task = await xone.settled(id);
    assert.deepEqual([task.state, fileOn(task, "b.txt")], ["done", "text of b.txt"]);
    git(project, "fsck", "--strict");
  });
}

test("recovery clears git locks that are provably its own, and no others", async (t) => {
  const xone = await play(t);
  const project = repository({ "xone.toml": checks(xone.cue.hold("gate")) });
  const { id, branch } = await xone.add(project, script("echo $XONE_TURN > a"));
  await xone.cue.reached("gate");
  const { base, head } = await xone.get(id);
  await xone.kill();
  xone.cue.release("gate");

  // As if git had been killed while it published the turn, and the person were at work too.
  const file = (path) => join(project, ".git", path);
  writeFileSync(file(`refs/heads/${branch}`), "");
  writeFileSync(file(`refs/heads/${branch}.lock`), `${head}\n`);
  writeFileSync(file(`refs/${branch}/published.lock`), "");
  for (const name of ["index.lock", "refs/heads/main.lock"]) writeFileSync(file(name), "");
  await xone.start();
  assert.deepEqual([(await xone.settled(id)).state, git(project, "rev-parse", branch)], ["done", head]);

  writeFileSync(file(`refs/heads/${branch}.lock`), `${base}\n`);
  await xone.call("task.feedback", { id, text: "Again" });
  const task = await xone.settled(id);
  assert.match(task.reason.message, /\.lock/);
  assert.equal(fileOn(task, "a", task.head), "2");
  assert.ok(
    ["index.lock", "refs/heads/main.lock", `refs/heads/${branch}.lock`].every((name) => existsSync(file(name))),
  );
});

test("a store that cannot be written holds the queue with one notice, loses nothing, and recovers by itself", async (t) => {
  const xone = await play(t, { resumes: 0, concurrency: 1 });
  const project = repository();
  await xone.add(project, script("echo $XONE_TURN >> kept", xone.cue.hold("turn")));
  await xone.add(project, script("touch second"));
  await xone.cue.reached("turn");
  const sqlite = new Sqlite(xone.store);
  t.after(() => sqlite.close());
  sqlite.exec("BEGIN IMMEDIATE");

  xone.cue.release("turn");
  const { holds } = await until(() => xone.call("daemon.status").then((status) => status.slots.used === 0 && status));
  assert.deepEqual([holds.map(({ code }) => code), (await xone.get(2)).waiting.code], [["disk"], "disk"]);
  await assert.rejects(xone.add(project), refusal("disk"));

  sqlite.exec("ROLLBACK");
  const task = await xone.settled(1);
  assert.deepEqual([task.state, outcomes(task), fileOn(task, "kept")], ["done", ["error", "completed"], "1\n2"]);
  assert.equal((await xone.settled(2)).state, "done");
  assert.equal(xone.log.match(/store cannot be written/g).length, 1);
});

test("deleted sockets come back, and deleted workspaces are made again", async (t) => {
  const xone = await play(t);
  const project = repository({ "xone.toml": `setup = "mkdir node_modules"\n${checks("test -d node_modules")}` });
  const { id } = await xone.finish(project, script("touch a$XONE_TURN"));
  for (const name of ["xone.sock", "watch.sock", "workspaces"]) rmSync(join(xone.home, name), { recursive: true });
  await until(() => connect(xone.watchSocket).catch(() => null));
  const { call } = await until(() => connect(xone.socket).catch(() => null));
  await call("task.feedback", { id, text: "More" });
  const task = await xone.settled(id);
  assert.deepEqual([task.state, changed(task)], ["done", ["a1", "a2"]]);
});

test("a clock that jumps cuts no turn, loses no file and strands no hold", async (t) => {
  // Each SIGUSR2 moves the daemon's wall clock: a year on, then two back.
  const clock = `const Real = Date, jumps = [3e10, -6e10]; let offset = 0;
    process.on("SIGUSR2", () => { offset += jumps.shift(); console.log("jumped"); });
    globalThis.Date = class extends Real {
      constructor(...given) { super(...(given.length ? given : [Real.now() + offset])); }
      static now() { return Real.now() + offset; }
    };`;
  const NODE_OPTIONS = `--import=data:text/javascript,${encodeURIComponent(clock)}`;
  const model = await scriptedModel(t, [httpError(401), say("QUESTION: Which?")], { judge: say("OK") });
  const xone = await play(t, { resumes: 0, judge: "none", agents: { local: model.agent() } }, { NODE_OPTIONS });
  const jump = (count) => xone.process.kill("SIGUSR2") && until(() => xone.log.match(/jumped/g)?.length === count);
  await jump(1);
  const project = repository({ "xone.toml": `setup = "mkdir -p made"\n${checks("true")}` });
  await xone.add(project, script(xone.cue.hold("turn"), "touch made/own"));
  await xone.add(repository(), "Work", { agent: "local" });
  await Promise.all([xone.cue.reached("turn"), xone.when(2, ({ waiting }) => waiting?.code === "login")]);

  await jump(2);
  xone.cue.release("turn");
  const task = await xone.settled(1);
  assert.deepEqual([task.state, outcomes(task), changed(task)], ["done", ["completed"], ["made/own"]]);
  assert.equal((await xone.settled(2)).reason.code, "question");
});

test("the log file is kept small, with one older file", async (t) => {
  const xone = makeXone(t, {});
  const log = join(xone.home, "xoned.log");
  writeFileSync(log, "old\n".repeat(1_500_000));
  assert.equal((await xone.cli(["ls"])).code, 0);
  await until(() => readFileSync(log, "utf8").startsWith("{"));
  assert.equal(statSync(`${log}.1`).size, 6_000_000);
});
