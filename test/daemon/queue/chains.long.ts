import assert from "node:assert/strict";
import { test } from "node:test";
import { changed, checks, fileOn, play, refusal, script } from "../../support/play.ts";
import { git, repository } from "../../support/scratch.ts";

const project = (files = {}) => repository({ "xone.toml": checks("test ! -e broken"), ...files });
/** An agent with no thread is given the brief in each turn. */
const first = (code) => script(`if [ $XONE_TURN = 1 ]; then ${code}; fi`);
const doneOn = (xone, id, base) => xone.when(id, (task) => task.state === "done" && task.base === base);
const waiting = async (xone, id) => (await xone.get(id)).waiting;

test("a successor starts from its predecessor's done commit, and its diff and evidence are its own", async (t) => {
  const xone = await play(t);
  const folder = project({ "xone.toml": `parallel = 2\n${checks("test -e a")}` });
  const tip = git(folder, "rev-parse", "HEAD");
  const a = await xone.add(folder, script(xone.cue.hold("a"), "echo one > a"));
  git(folder, "switch", "-q", "-c", "other");
  const b = await xone.add(folder, script("cp a b"), { after: a.id });
  assert.deepEqual([b.target, b.waiting.code, b.waiting.needsPerson], [a.target, "after", false]);

  xone.cue.release("a");
  const [done, before] = [await xone.settled(b.id), await xone.get(a.id)];
  assert.deepEqual([done.state, done.base, done.evidence.base], ["done", before.head, before.head]);
  assert.deepEqual([changed(done), fileOn(done, "b")], [["b"], "one"]);
  assert.equal(git(folder, "rev-parse", a.target), tip);
});

test("in another repository, a predecessor only goes first", async (t) => {
  const xone = await play(t);
  const [one, two] = [project(), project({ other: "" })];
  const a = await xone.add(one, script(xone.cue.hold("a"), "touch a"));
  const b = await xone.add(two, script("touch b"), { after: a.id });
  assert.equal(b.waiting.code, "after");
  xone.cue.release("a");
  assert.equal((await xone.settled(b.id)).base, git(two, "rev-parse", "HEAD"));
});

test("a parked predecessor holds its whole chain and nobody else, and wait says so", async (t) => {
  const xone = await play(t);
  const folder = project();
  const a = await xone.add(folder, first(`${xone.cue.hold("a")}; echo "QUESTION: Which?"`));
  const b = await xone.add(folder, script("touch b"), { after: a.id });
  const c = await xone.add(folder, script("touch c"), { after: b.id });
  const free = await xone.add(folder, script("touch d"));
  const waited = xone.cli(["wait", c.id, free.id]);
  xone.cue.release("a");
  assert.equal((await waited).code, 4);
  assert.equal((await xone.get(free.id)).state, "done");
  assert.match((await waiting(xone, c.id)).message, /task 1, which is parked/);

  await xone.call("task.feedback", { id: a.id, text: script("touch a") });
  assert.equal(git(folder, "ls-tree", "--name-only", (await xone.settled(c.id)).head, "a", "b", "c"), "a\nb\nc");
});

test("when a predecessor changes, its chain is moved onto the new commit and gated again, with no turn", async (t) => {
  const xone = await play(t);
  const folder = project();
  const a = await xone.add(folder, first("echo one > a"));
  const b = await xone.add(folder, first("echo one > b"), { after: a.id });
  await xone.settled(b.id);
  await xone.call("task.feedback", { id: b.id, text: script("echo two > b") });
  const c = await xone.finish(folder, first("touch c"), { after: b.id });

  await xone.call("task.feedback", { id: a.id, text: script("echo two > a") });
  const movedB = await doneOn(xone, b.id, (await xone.settled(a.id)).head);
  const movedC = await doneOn(xone, c.id, movedB.head);
  assert.deepEqual([changed(movedC), fileOn(movedC, "a"), movedC.turns.length], [["c"], "two", 1]);
  assert.equal(movedC.evidence.commit, git(folder, "rev-parse", c.branch));
  assert.equal(git(folder, "log", "-1", "--format=%P", c.branch), `${c.head} ${movedB.head}`);

  const rewound = await xone.call("task.rewind", { id: b.id, to: 1 });
  assert.deepEqual([fileOn(rewound, "a"), fileOn(rewound, "b")], ["two", "one"]);
});

test("a successor that is running when its predecessor changes is not done on the old commit", async (t) => {
  const xone = await play(t);
  const folder = project({ "xone.toml": `parallel = 2\n${checks("true")}` });
  const a = await xone.finish(folder, first("echo one > a"));
  const b = await xone.add(folder, first(`${xone.cue.hold("b")}; touch b`), { after: a.id });
  await xone.cue.reached("b");
  await xone.call("task.feedback", { id: a.id, text: script("echo two > a") });
  const { head } = await xone.settled(a.id);
  xone.cue.release("b");
  assert.equal((await xone.settled(b.id)).base, head);
  assert.equal((await xone.events(b.id)).filter(({ state }) => state === "done").length, 1);
});

test("a conflict goes to the agent and costs no repair; a marker fails the gate; the third conflict parks", async (t) => {
  const xone = await play(t, { repairs: 0 });
  const folder = project({ f: "base\n" });
  const a = await xone.add(folder, first("echo a1 > f"));
  const resolve = `if [ $XONE_TURN != 2 ]; then echo b$XONE_TURN > f; fi`;
  const b = await xone.finish(folder, script(resolve), { after: a.id });
  const changeA = async (text) => {
    await xone.call("task.feedback", { id: a.id, text: script(`echo ${text} > f`) });
    await xone.settled(a.id);
    return xone.settled(b.id);
  };

  const marked = await changeA("a2");
  assert.deepEqual([marked.reason.code, marked.turns.at(-1).purpose], ["conflict", "merge"]);
  assert.match(marked.reason.message, /markers remain in f/);
  assert.match(xone.prompt(b.id, 2), /These conflict:\n- f\n/);
  await xone.call("task.feedback", { id: b.id, text: "Try again" });
  assert.equal((await xone.settled(b.id)).state, "done");

  for (const text of ["a3", "a4"]) assert.equal((await changeA(text)).state, "done");
  const parked = await changeA("a5");
  assert.match(parked.reason.message, /conflicts with the work of task 1, in f/);
  assert.equal(fileOn(parked, "f"), "b5");
  await xone.call("task.retry", { id: b.id });
  await doneOn(xone, b.id, (await xone.get(a.id)).head);
});

test("the successor of a discarded task waits for a decision, and can go on without that work", async (t) => {
  const xone = await play(t);
  const folder = project();
  const a = await xone.add(folder, first("touch a"));
  const b = await xone.finish(folder, first("touch b"), { after: a.id });
  await xone.call("task.discard", { id: a.id });
  const { code, needsPerson, message } = await waiting(xone, b.id);
  assert.deepEqual([code, needsPerson], ["after", true]);
  assert.match(message, /xonectl edit 2 --no-after/);
  const { items } = await xone.call("daemon.gc", { olderThan: "0" });
  assert.equal(items.find(({ kind }) => kind === "task").kept, "Task 2 comes after it");

  assert.equal((await xone.cli(["edit", b.id, "--no-after"])).code, 0);
  const alone = await doneOn(xone, b.id, git(folder, "rev-parse", "HEAD"));
  assert.equal(git(folder, "ls-tree", "--name-only", alone.head, "a", "b"), "b");
});

test("a cycle, and an unknown or discarded predecessor, are refused", async (t) => {
  const xone = await play(t);
  const folder = project();
  await xone.call("queue.pause", {});
  for (const after of [undefined, 1, 2, undefined]) await xone.add(folder, "Work", { after });
  await xone.call("task.discard", { id: 4 });
  await assert.rejects(xone.call("task.edit", { id: 1, after: 3 }), refusal("invalid", /already comes after it/));
  await assert.rejects(xone.call("task.edit", { id: 1, after: 1 }), refusal("invalid", /itself/));
  await assert.rejects(xone.add(folder, "Work", { after: 9 }), refusal("not-found"));
  await assert.rejects(xone.add(folder, "Work", { after: 4 }), refusal("illegal-state", /discarded/));
  assert.equal((await xone.get(1)).after, null);
});
