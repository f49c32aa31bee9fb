import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { withDeadline } from "../../../daemon/process/deadline.ts";
import { isAlive, outcomes, play, script } from "../../support/play.ts";
import { repository } from "../../support/scratch.ts";

test("a deadline cancels the work behind it", async () => {
  const work = async (signal) => (await once(signal, "abort")) && signal.reason;
  assert.equal(await withDeadline({ limitMs: 10, reason: "late" }, work), "late");
});

test("time asleep counts against no deadline", async (t) => {
  const xone = await play(t, { resumes: 0, stall_timeout: "2500ms", task_timeout: "3s" });
  const { cue } = xone;
  const daemon = xone.process.pid;
  // To a process, being stopped is what a sleeping machine looks like where the clock runs on.
  const sleep = `kill -STOP ${daemon}; sleep 3.2; kill -CONT ${daemon}; sleep 0.1`;
  const task = await xone.finish(repository(), script(cue.note("pid", "$$"), sleep, "touch a"));
  assert.deepEqual([task.state, outcomes(task), isAlive(cue.lines("pid")[0])], ["done", ["completed"], false]);
});
