import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { belongings, finishAll, hook, land, owned } from "../daemon/landing/stage.ts";
import { play } from "../support/play.ts";
import { cleanEnv, git, writeFiles } from "../support/scratch.ts";
import { LANDING_CALLS, stepsOf, tripwire } from "./killer.ts";

const MINE = { "staged.txt": "staged", "README.md": "edited", untracked: "mine" };

async function stage(t) {
  const wire = tripwire(LANDING_CALLS);
  const xone = await play(t, {}, { PATH: `${wire.folder}:${cleanEnv().PATH}` });
  const prepare = async () => {
    const project = owned();
    hook(project, "pre-commit", "true");
    const ids = await finishAll(xone, project, "touch a; echo two > shared.txt", "touch b");
    // From here on the stack does no work of its own that could meet the tripwire.
    await xone.call("stack.get", { wait: true });
    writeFiles(project, MINE);
    git(project, "add", "staged.txt");
    return { project, ids };
  };
  const killAt = async (step, call, meanwhile = () => {}) => {
    wire.arm(step);
    await assert.rejects(call());
    assert.ok(wire.disarm(), `The daemon never came to ${step}`);
    await xone.kill();
    meanwhile();
    await xone.start();
    await xone.call("stack.get", {});
  };
  return { xone, prepare, killAt };
}

/** The store and git agree, and nothing of the person's or of a task's is lost. Returns the ids that have landed. */
async function checkLanding(xone, project, ids, status) {
  git(project, "fsck", "--strict", "--no-dangling");
  assert.equal(git(project, "status", "--porcelain"), status);
  for (const [name, content] of Object.entries(MINE)) assert.equal(belongings(project).files[name], content);
  const landed = [];
  for (const task of await Promise.all(ids.map(xone.get))) {
    const commits = (trailer) => git(project, "log", "main", "--format=%H", `--grep=^Xone-${trailer}: ${task.id}$`);
    const undone = commits("Undo");
    assert.equal(git(project, "rev-parse", task.branch), task.head);
    assert.deepEqual([task.state, task.landed], undone ? ["parked", null] : ["done", commits("Task") || null]);
    assert.ok(!undone.includes("\n"), "It was undone twice");
    if (task.landed) landed.push(task.id);
  }
  return landed;
}

test("a landing and an undo can be killed at every step, and happen once or not at all", async (t) => {
  const { xone, prepare, killAt } = await stage(t);
  for (const step of stepsOf(LANDING_CALLS)) {
    await t.test(step, async () => {
      const { project, ids } = await prepare();
      if (/^\w+ ref$/.test(step)) git(project, "switch", "-qc", "elsewhere");
      const status = git(project, "status", "--porcelain");
      const check = () => checkLanding(xone, project, ids, status);

      await killAt(step, () => land(xone, ...ids));
      if ((await check()).length === 0) await land(xone, ...ids);
      assert.deepEqual(await check(), ids);

      if (step.includes("hooks")) return;
      const undo = () => xone.call("task.undo", { id: ids[0] });
      await killAt(step, undo);
      if ((await check()).length === 2) await undo();
      assert.deepEqual([await check(), git(project, "show", "main:shared.txt")], [[ids[1]], "one"]);
    });
  }
});

test("a fast-forward that was cut while git wrote the checkout is finished by the next daemon", async (t) => {
  const { xone, prepare, killAt } = await stage(t);
  const cuts = {
    "some files": (project) => writeFiles(project, { a: "", "shared.txt": "two\n" }),
    "the files and the index": (project) => {
      writeFiles(project, { a: "", b: "", "shared.txt": "two\n" });
      git(project, "add", "a", "b", "shared.txt");
    },
  };
  for (const [written, write] of Object.entries(cuts)) {
    const { project, ids } = await prepare();
    const status = git(project, "status", "--porcelain");
    await killAt(
      "before checkout",
      () => land(xone, ...ids),
      () => write(project),
    );
    assert.deepEqual(await checkLanding(xone, project, ids, status), ids, written);
    assert.ok(existsSync(join(project, "b")));
  }
});
