import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { play, script } from "../../support/play.ts";
import { repository, scratch, until, writeFiles } from "../../support/scratch.ts";

/** Loaded into the daemon. On a signal it writes how many timers are set, those that keep no process alive included. */
const COUNTER = `
const timers = new Set();
require("node:async_hooks")
  .createHook({ init: (id, type) => type === "Timeout" && timers.add(id), destroy: (id) => timers.delete(id) })
  .enable();
process.on("SIGUSR2", () => require("node:fs").writeFileSync(__dirname + "/count", String(timers.size)));`;

test("no timer polls once the work is done, nor while a task waits for the person", async (t) => {
  const folder = scratch();
  writeFiles(folder, { "counter.cjs": COUNTER });
  const xone = await play(t, {}, { NODE_OPTIONS: `--require ${JSON.stringify(join(folder, "counter.cjs"))}` });
  const file = join(folder, "count");
  const count = () => xone.process.kill("SIGUSR2") && existsSync(file) && readFileSync(file, "utf8");
  const project = repository();

  const { id } = await xone.add(project, script("touch a", xone.cue.hold("turn")));
  await xone.cue.reached("turn");
  await until(() => Number(count()) > 0, "the turn's deadlines to be counted");
  await xone.call("queue.pause");
  const waiting = await xone.add(project);
  xone.cue.release("turn");
  await xone.settled(id);
  await until(() => count() === "0", "the last timer to end", 20_000);
  assert.equal((await xone.get(waiting.id)).waiting.code, "paused");
});
