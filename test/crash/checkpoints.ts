import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { changed, outcomes, play, script } from "../support/play.ts";
import { repository, until } from "../support/scratch.ts";

test("an agent that cannot ask for checkpoints gets one within 30 s, which outlasts SIGKILL and a deleted workspace", async (t) => {
  const xone = await play(t, { resumes: 0 });
  const { cue } = xone;
  const { id } = await xone.add(
    repository(),
    script("echo edit >> README.md; touch new", cue.note("pid", "$$"), cue.hold("turn")),
  );
  await cue.reached("turn");
  await until(async () => (await xone.call("task.timeline", { id })).length > 1, "a checkpoint", 35_000);
  await xone.kill();
  process.kill(Number(cue.lines("pid")[0]), "SIGKILL");
  rmSync(join(xone.home, "workspaces"), { recursive: true });

  await xone.start();
  const task = await xone.settled(id);
  assert.deepEqual([task.reason.code, outcomes(task), changed(task)], ["interrupted", ["crash"], ["README.md", "new"]]);
});
