import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as tick } from "node:timers/promises";
import { withinParallel } from "../../../daemon/gate/parallel.ts";

test("runs of one project's checks take turns within its parallel, and one that waits can be ended", async () => {
  const [started, ends, impatient] = [[], {}, new AbortController()];
  const run = (name, folder, signal = new AbortController().signal) =>
    withinParallel({ folder, config: { parallel: 2 } }, signal, () => {
      started.push(name);
      return new Promise((resolve) => Object.assign(ends, { [name]: resolve }));
    });
  for (const name of ["a", "b"]) run(name, "/one");
  const ended = run("never", "/one", impatient.signal);
  for (const name of ["c", "d"]) run(name, "/one");
  run("other", "/two");
  impatient.abort(new Error("Stopped"));
  await assert.rejects(ended, /Stopped/);
  assert.deepEqual(started, ["a", "b", "other"]);
  ends.a();
  await tick();
  assert.deepEqual(started, ["a", "b", "other", "c"]);
});
