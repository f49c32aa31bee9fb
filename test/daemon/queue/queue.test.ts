import assert from "node:assert/strict";
import { test } from "node:test";
import { changed, fileOn, isAlive, play, refusal, script } from "../../support/play.ts";
import { git, repository } from "../../support/scratch.ts";

test("tasks run in queue order, which move changes, and projects take turns", async (t) => {
  const xone = await play(t, { concurrency: 1 });
  const [a, b] = [repository(), repository()];
  await xone.call("queue.pause");
  for (const project of [a, a, a, a, b])
    await xone.add(project, script(xone.cue.note("order", "$XONE_TASK"), "touch f"));
  await xone.call("task.move", { id: 4, first: true });
  await xone.call("task.move", { id: 1, after: 2 });
  assert.deepEqual(
    (await xone.call("task.list")).map(({ id }) => id),
    [4, 2, 1, 3, 5],
  );
  assert.deepEqual(await xone.call("task.ids", { state: ["queued"] }), [4, 2, 1, 3, 5]);
  await xone.call("queue.resume");
  await xone.settled(3);
  assert.deepEqual(xone.cue.lines("order"), ["4", "5", "2", "1", "3"]);
});

test("a task that must wait says why, takes no slot and holds nobody up", async (t) => {
  const xone = await play(t, { concurrency: 1, agents: { spare: { kind: "command", command: ["touch", "f"] } } });
  const [paused, other] = [repository(), repository()];
  await xone.call("queue.pause", { project: paused });
  const first = await xone.add(paused, script("touch f"));
  const blocker = await xone.add(other, script(xone.cue.hold("turn"), "touch f"));
  await xone.cue.reached("turn");
  const orphan = await xone.add(other, "Work", { agent: "spare" });
  const last = await xone.add(other, script("touch f"));
  assert.deepEqual([first.waiting.code, last.waiting.code], ["paused", "slots"]);
  assert.equal(last.waiting.message, "It waits its turn. Tasks run 1 at a time (concurrency).");

  xone.configure({ ...xone.settings, agents: { actor: xone.settings.agents.actor } });
  assert.equal((await xone.get(orphan.id)).waiting.code, "unavailable");
  xone.cue.release("turn");
  assert.equal((await xone.settled(last.id)).state, "done");
  assert.equal((await xone.get(blocker.id)).state, "done");

  await xone.call("task.edit", { id: orphan.id, agent: "actor", brief: script("touch g") });
  await xone.call("queue.resume", { project: paused });
  assert.deepEqual(changed(await xone.settled(orphan.id)), ["g"]);
  assert.equal((await xone.settled(first.id)).state, "done");
});

test("a discarded task holds its slot and workspace until its last process is gone", async (t) => {
  const xone = await play(t, { concurrency: 1 });
  const { cue } = xone;
  const project = repository();
  const lingering = `trap '${cue.hold("dying")}; echo late > late.txt; exit 1' TERM`;
  const first = await xone.add(project, script(cue.note("pid", "$$"), lingering, cue.hold("turn")));
  const second = await xone.add(project, script("touch second.txt"));
  await cue.reached("turn");

  assert.equal((await xone.call("task.discard", { id: first.id })).state, "discarded");
  await cue.reached("dying");
  assert.equal((await xone.call("daemon.status")).slots.used, 1);
  assert.equal((await xone.get(second.id)).waiting.code, "slots");

  cue.release("dying");
  assert.deepEqual(changed(await xone.settled(second.id)), ["second.txt"]);
  assert.equal(isAlive(cue.lines("pid")[0]), false);
  const discarded = await xone.get(first.id);
  assert.deepEqual([discarded.state, fileOn(discarded, "late.txt")], ["discarded", "late"]);
  assert.equal((await xone.call("task.restore", { id: first.id })).state, "parked");
});

test("sixteen tasks of one repository start at once, with no lock error and no stray branch", async (t) => {
  const xone = await play(t, { concurrency: 16 });
  const project = repository({ "xone.toml": 'checks = ["true"]\nparallel = 16\n' });
  const work = script(
    "echo $XONE_TASK > own-$XONE_TASK",
    xone.cue.note("folders", "$PWD"),
    `until [ -e ${xone.cue.file("go")} ]; do sleep 0.2; done`,
  );
  const added = await Promise.all(Array.from({ length: 16 }, () => xone.add(project, work)));
  await xone.when(1, () => xone.cue.lines("folders").length === 16);
  xone.cue.release("go");

  assert.equal(new Set(xone.cue.lines("folders")).size, 16);
  for (const { id } of added) {
    const task = await xone.settled(id);
    assert.deepEqual([task.state, changed(task)], ["done", [`own-${id}`]]);
  }
  const branches = git(project, "branch", "--format=%(refname:short)").split("\n");
  assert.deepEqual(branches.sort(), ["main", ...added.map(({ branch }) => branch)].sort());
  git(project, "fsck", "--strict");
});

test("a command that the task's state does not allow names the cause and changes nothing", async (t) => {
  const xone = await play(t);
  const done = await xone.finish(repository(), script("touch a"));
  const { id } = done;
  for (const verb of ["retry", "stop", "accept", "restore", "edit"]) {
    await assert.rejects(xone.call(`task.${verb}`, { id }), refusal("illegal-state", /Task 1 is done/));
  }
  await assert.rejects(xone.call("task.move", { id, first: true }), refusal("illegal-state"));
  await assert.rejects(xone.call("task.rewind", { id, to: "9" }), refusal("not-found", /no point "9"/));
  await assert.rejects(xone.call("task.feedback", { id, text: " \n" }), refusal("invalid", /feedback is empty/));
  await assert.rejects(xone.call("task.discard", { id: 2 }), refusal("not-found", /no task 2/));
  assert.deepEqual(await xone.get(id), done);

  await xone.call("task.discard", { id });
  await assert.rejects(xone.call("task.feedback", { id, text: "More" }), refusal("illegal-state", /discarded/));
  await xone.call("task.restore", { id });
  await assert.rejects(xone.call("task.edit", { id, brief: "Other" }), refusal("illegal-state", /already been given/));

  await xone.call("queue.pause");
  const unchecked = await xone.add(repository({ "xone.toml": "" }), "Work", { check: ["true"] });
  await assert.rejects(xone.call("task.edit", { id: unchecked.id, check: null }), refusal("no-checks"));
});

test("a list can be narrowed by state, by project and to a number of each state", async (t) => {
  const xone = await play(t);
  const [a, b] = [repository({ "src/x": "" }), repository()];
  await xone.call("queue.pause");
  for (const project of [a, a, a, b, a, a]) await xone.add(project);
  await xone.call("task.discard", { id: 1 });
  for (const id of [2, 3]) await xone.call("task.stop", { id });
  const ids = async (params) => (await xone.call("task.list", params)).map(({ id }) => id);
  assert.deepEqual(await ids({}), [2, 3, 4, 5, 6]);
  assert.deepEqual(await ids({ all: true, project: `${a}/src` }), [1, 2, 3, 5, 6]);
  assert.deepEqual(await ids({ state: ["parked"] }), [2, 3]);
  assert.deepEqual(await ids({ limit: 1 }), [3, 4]);
  assert.deepEqual(await ids({ project: `${a}-other` }), []);
});
