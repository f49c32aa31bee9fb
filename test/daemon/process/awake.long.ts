import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { newcomer } from "../../client/newcomer.ts";
import { signals } from "../../support/play.ts";
import { repository, until } from "../../support/scratch.ts";
import { shell } from "../../support/xone.ts";

/** A daemon whose tasks run until the cue `work`. Its PATH has the script that `inhibitor` gives, and no real one. */
async function working(t, inhibitor) {
  const cue = signals();
  const config = { agents: { a: shell(`echo x > x; until [ -e ${cue.file("work")} ]; do sleep 0.1; done`) } };
  const xone = newcomer(t, { config, env: { XONE_ALLOW_SLEEP: "" } });
  xone.provide("cat", "while read -r line; do :; done");
  for (const name of inhibitor ? ["systemd-inhibit", "caffeinate"] : []) xone.provide(name, inhibitor(cue));
  await xone.start();
  const project = repository();
  await xone.add(project);
  return { xone, cue, project, calls: () => cue.lines("calls").join() };
}

const holding = (cue) => `for last; do :; done; ${cue.note("calls", "hold")}; $last; ${cue.note("calls", "release")}`;

describe("staying awake", { concurrency: true }, () => {
  test("one hold covers tasks that run back to back, and ends when the queue is idle", async (t) => {
    const { xone, cue, project, calls } = await working(t, holding);
    await xone.add(project);
    const last = await xone.add(project);
    await until(calls);
    cue.release("work");
    await xone.settled(last.id);
    assert.equal(calls(), "hold");
    await until(() => calls() === "hold,release");
  });

  test("the hold ends when the daemon is killed", async (t) => {
    const { xone, cue, calls } = await working(t, holding);
    await until(calls);
    await xone.kill();
    cue.release("work");
    await until(() => calls() === "hold,release");
  });

  test("without the program, the log says so and tasks run", async (t) => {
    const { xone, cue } = await working(t, null);
    await until(() => xone.log.includes("cannot keep the machine awake"));
    cue.release("work");
    assert.equal((await xone.settled(1)).state, "done");
  });

  const skip = process.platform !== "linux" && "only systemd has two kinds of hold";
  test("where a hold on sleep is refused, one on idling is taken", { skip }, async (t) => {
    const { calls } = await working(t, (cue) => `[ $1 = --what=idle ] || exit 1; ${holding(cue)}`);
    await until(() => calls() === "hold");
  });
});
