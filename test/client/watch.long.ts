import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { test } from "node:test";
import { connect, connectIfRunning } from "../../client/connection.ts";
import { followQueue } from "../../client/follow.ts";
import { repository } from "../support/scratch.ts";
import { shell, startXone } from "../support/xone.ts";
import { inBackground, json, jsonLines, latch } from "./run.ts";

const withAgent = (t, script) => startXone(t, { agents: { script: shell(script) } });

test("attach streams a running task through the read-only socket, and ends when it settles", async (t) => {
  const { wait, open } = latch();
  const xone = await withAgent(t, `printf thinking; ${wait}; echo x > x`);
  await xone.add(repository(), "Work");
  rmSync(xone.socket);
  const attach = inBackground(t, xone, ["attach", 1]);
  await attach.prints(/thinking/);
  open();
  assert.equal(await attach.exited, 0);
  assert.match(attach.stdout, /Turn 1[\s\S]*thinking\n[\s\S]*Turn 1 completed[\s\S]*✓ Check `true` passed[\s\S]*done/);
});

test("attach carries on across a restart with no gap and no repeat, and wait with it", async (t) => {
  const { wait, open } = latch();
  const xone = await withAgent(t, `echo "turn $XONE_TURN"; ${wait}; echo x > x`);
  await xone.add(repository());
  const attach = inBackground(t, xone, ["attach", 1, "--json"]);
  const waiter = inBackground(t, xone, ["wait", "--all"], { terminal: true });
  await Promise.all([attach.prints(/turn 1/), waiter.prints(/task 1 working/)]);
  await xone.kill();
  await Promise.all([attach.prints(/went away/), waiter.prints(/went away/)]);

  // The task ends while the waiter cannot see it.
  waiter.child.kill("SIGSTOP");
  await xone.start();
  open();
  await xone.settled(1).finally(() => waiter.child.kill("SIGCONT"));
  assert.deepEqual(await Promise.all([attach.exited, waiter.exited]), [0, 0]);
  assert.deepEqual(jsonLines(attach.stdout), await xone.events(1));
  assert.match(waiter.stdout, /Task 1 is .*done/);
});

test("a watcher gives up on a daemon that does not come back, and starts none", async (t) => {
  const xone = await withAgent(t, "true");
  const reopen = () => connectIfRunning(xone.watchSocket);
  const link = { connection: await connect(xone.watchSocket), reopen, patienceMs: 300, onLost() {} };
  const changes = followQueue(link);
  await changes.next();
  await xone.kill("SIGTERM");
  await assert.rejects(changes.next(), { code: "no-daemon", message: /did not come back/ });
});

test("attach replays past a state that the task has left, and log shows the same", async (t) => {
  const xone = await withAgent(t, '[ "$XONE_TURN" = 1 ] && echo "QUESTION: Which?" || echo x > x');
  await xone.finish(repository(), "Work");
  await xone.call("task.feedback", { id: 1, text: "That one" });
  await xone.settled(1);
  const { stdout } = await xone.cli(["log", 1]);
  assert.match(stdout, /parked \(question\)[\s\S]*That one[\s\S]*done/);
  assert.equal((await xone.cli(["attach", 1])).stdout, `Task 1: Work\n${stdout}`);

  const events = await xone.events(1);
  const printed = async (...args) => jsonLines((await xone.cli([...args, "--json"])).stdout);
  assert.deepEqual(await printed("log", 1), events);
  assert.deepEqual(await printed("log", 1, "--tail", 2), events.slice(-2));
  assert.deepEqual(await printed("attach", 1, "--after", 3), events.slice(3));
  assert.deepEqual(await printed("attach", 1, "--after", events.length), []);
});

test("attach opens a long transcript near its end, and log reads every page of it", async (t) => {
  const xone = await withAgent(t, "true");
  await xone.call("queue.pause");
  await xone.add(repository());
  await Promise.all(Array.from({ length: 1200 }, (_, n) => xone.call("task.feedback", { id: 1, text: `note ${n}.` })));
  await xone.call("task.stop", { id: 1 });
  const { stdout } = await xone.cli(["attach", 1]);
  assert.match(stdout, /… \d+ earlier events: xonectl log 1[\s\S]*note 1199\./);
  assert.doesNotMatch(stdout, /note 600\./);
  assert.equal((await xone.cli(["log", 1])).stdout.match(/note \d+/g).length, 1200);
});

test("wait exits with 0 only if every task is done", async (t) => {
  const xone = await withAgent(t, 'grep -q Unclear && echo "QUESTION: Which?" || echo x > x');
  const project = repository();
  const code = async (...args) => (await xone.cli(["wait", ...args])).code;
  assert.equal(await code("--all"), 0);
  for (const brief of ["Work", "Unclear"]) await xone.add(project, brief);
  const states = (await json(xone, ["wait", 2, 1])).map(({ state }) => state);
  assert.deepEqual(states, ["done", "parked"]);
  assert.deepEqual([await code(1), await code(1, 2), await code("--all"), await code(1, 9)], [0, 4, 4, 1]);
  await xone.call("task.discard", { id: 2 });
  assert.deepEqual([await code(2), await code("--all")], [4, 0]);
});

test("wait --all takes in later tasks, and ends when all that is left waits for a person", async (t) => {
  const { wait, open } = latch();
  const xone = await withAgent(t, `${wait}; echo x > x`);
  const project = repository();
  await xone.add(project);
  const waiter = inBackground(t, xone, ["wait", "--all"], { terminal: true });
  await waiter.prints(/task 1 working/);
  await xone.add(project);
  await waiter.prints(/1 queued/);
  await xone.call("queue.pause");
  open();
  assert.equal(await waiter.exited, 4);
  assert.match(waiter.stdout, /Task 1 is .*done[\s\S]*Task 2 is .*queued[\s\S]*paused/);
});

test("wait stays for a done successor that its predecessor's new commit queues again", async (t) => {
  const { wait, open } = latch();
  const xone = await withAgent(t, `[ $XONE_TURN = 1 ] || ${wait}; echo $XONE_TURN > file$XONE_TASK`);
  const project = repository();
  await xone.add(project);
  await xone.finish(project, "Build on it", { after: 1 });
  await xone.call("task.feedback", { id: 1, text: "Once more" });
  const waiters = [["--all"], [1, 2]].map((args) => inBackground(t, xone, ["wait", ...args], { terminal: true }));
  for (const waiter of waiters) await waiter.prints(/task 1 working/);
  open();
  for (const waiter of waiters) {
    assert.equal(await waiter.exited, 0);
    assert.match(waiter.stdout, /Task 1 is .*done[\s\S]*Task 2 is .*done/);
  }
});
