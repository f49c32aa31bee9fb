import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { changed, checks, fileOn, isAlive, outcomes, play, script } from "../../support/play.ts";
import { connect } from "../../support/rpc.ts";
import { repository } from "../../support/scratch.ts";
import { run, XONED } from "../../support/xone.ts";

test("shutdown cuts every turn at once, commits, holds the lock to the last child, and costs no resume", async (t) => {
  const xone = await play(t, { resumes: 0 });
  const { cue } = xone;
  for (const name of ["a", "b"]) {
    const linger = `trap '${cue.hold(`dying-${name}`)}; exit 0' TERM`;
    const work = script("[ $XONE_TURN = 1 ] || exit 0", "touch kept", cue.note("pids", "$$"), linger, cue.hold(name));
    await xone.add(repository(), work);
    await cue.reached(name);
  }
  const { socket, call } = await connect(xone.socket);
  const [closed, exited] = [once(socket, "close"), once(xone.process, "exit")];
  assert.equal((await call("daemon.shutdown")).running, 2);
  await Promise.all([cue.reached("dying-a"), cue.reached("dying-b")]);

  xone.process.kill("SIGSTOP");
  const second = await run([process.execPath, XONED], { env: xone.env });
  xone.process.kill("SIGCONT");
  assert.equal(second.code, 75);
  // The second agent is never released: SIGKILL ends it.
  cue.release("dying-a");
  await closed;
  assert.deepEqual(cue.lines("pids").map(isAlive), [false, false]);
  assert.deepEqual(await exited, [0, null]);

  await xone.start();
  for (const id of [1, 2]) {
    const task = await xone.settled(id);
    assert.deepEqual([task.state, outcomes(task)], ["done", ["shutdown", "completed"]]);
    assert.equal(fileOn(task, "kept", task.turns[0].commit), "");
  }
});

test("at start a running task is stale: its processes are killed, its files committed, and it resumes or parks", async (t) => {
  const xone = await play(t, { resumes: 1 });
  const { cue } = xone;
  const work = script(
    "echo $XONE_TURN >> README.md",
    "touch new-$XONE_TURN",
    cue.note("pids", "$$"),
    cue.hold("turn-$XONE_TURN"),
  );
  const { id } = await xone.add(repository(), work);
  for (const turn of [1, 2]) {
    await cue.reached(`turn-${turn}`);
    await xone.kill();
    assert.ok(isAlive(cue.lines("pids")[turn - 1]));
    await xone.start();
    assert.equal(isAlive(cue.lines("pids")[turn - 1]), false);
  }
  const task = await xone.settled(id);
  assert.deepEqual([task.reason.code, outcomes(task)], ["interrupted", ["crash", "crash"]]);
  assert.deepEqual([changed(task), fileOn(task, "README.md")], [["README.md", "new-1", "new-2"], "# Sample\n1\n2"]);
});

test("after a crash in the gate only the gate runs again: no turn is added and no resume is spent", async (t) => {
  const xone = await play(t, { resumes: 0 });
  const { cue } = xone;
  const project = repository({ "xone.toml": checks(`${cue.note("runs")}; ${cue.hold("gate")}`) });
  const { id } = await xone.add(project, script("touch a"));
  await cue.reached("gate");
  await xone.kill();
  await xone.start();
  cue.release("gate");
  const task = await xone.settled(id);
  assert.deepEqual([task.state, outcomes(task), cue.lines("runs").length], ["done", ["completed"], 2]);
});

test("a stop or a discard that a crash overtakes still holds, and the work is still saved", async (t) => {
  const xone = await play(t);
  const { cue } = xone;
  for (const [id, verb] of [
    [1, "stop"],
    [2, "discard"],
  ]) {
    await xone.add(
      repository(),
      script(
        "touch kept",
        `trap 'trap - TERM; ${cue.hold(`dying-${id}`)}' TERM`,
        `exec 2>/dev/null; ${cue.hold(verb)}`,
      ),
    );
    await cue.reached(verb);
  }
  xone.call("task.stop", { id: 1 }).catch(() => {});
  await xone.call("task.discard", { id: 2 });
  await Promise.all([cue.reached("dying-1"), cue.reached("dying-2")]);
  await xone.kill();
  await xone.start();

  const [stopped, discarded] = [await xone.settled(1), await xone.when(2, ({ turns }) => turns.length === 1)];
  assert.deepEqual([stopped.reason.code, changed(stopped)], ["stopped", ["kept"]]);
  assert.deepEqual([discarded.state, fileOn(discarded, "kept", discarded.head)], ["discarded", ""]);
});

test("without the sandbox, a child that ignores SIGTERM and one in a session of its own survive neither a stop nor a crash", async (t) => {
  const xone = await play(t, { resumes: 0 });
  const { cue } = xone;
  const pids = `${cue.file("pids")}-$XONE_TASK`;
  const detached = `require("child_process").spawn("sleep", ["600"], { detached: true, stdio: "ignore" }).pid`;
  const work = script(
    `node -e 'console.log("" + ${detached}); process.exit()' >> ${pids}`,
    `trap '' TERM; sleep 600 & echo $! >> ${pids}; trap - TERM`,
    cue.hold("turn-$XONE_TASK"),
  );
  for (const [id, end] of [
    [1, () => xone.call("task.stop", { id: 1 })],
    [2, () => xone.kill().then(xone.start)],
  ]) {
    await xone.add(repository(), work);
    await cue.reached(`turn-${id}`);
    assert.deepEqual(cue.lines(`pids-${id}`).map(isAlive), [true, true]);
    await end();
    assert.deepEqual(cue.lines(`pids-${id}`).map(isAlive), [false, false]);
  }
});
