import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { openSync } from "node:fs";
import { Socket } from "node:net";
import { dirname, join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { scratch } from "../support/scratch.ts";
import { shell } from "../support/xone.ts";
import { medianOf, report, repositoryOf, startConfined, timed, xonectl } from "./measure.ts";
import { startPueue } from "./pueue.ts";

/** From `add` to the moment that the task's process writes to a pipe. */
export async function dispatch(t) {
  const pipe = join(scratch(), "started");
  execFileSync("mkfifo", [pipe]);
  const reader = new Socket({ fd: openSync(pipe, "r+"), writable: false });
  t.after(() => reader.destroy());
  const latency = (add, settle) =>
    medianOf(20, async (run) => {
      // pueue looks at its queue every 300 ms, so the samples are spread over that time.
      await delay(100 + run * 15);
      const [ms] = await Promise.all([timed(() => once(reader, "data")), Promise.resolve().then(add)]);
      await settle();
      return ms;
    });

  const pueue = await startPueue(t);
  const peer =
    pueue &&
    (await latency(
      () => pueue.run("add", "--", `echo > ${pipe}`),
      () => pueue.run("wait"),
    ));
  const xone = await startConfined(t, {
    sandbox_writable: [dirname(pipe)],
    agents: { a: shell(`echo > ${pipe}; echo $XONE_TASK > out`) },
  });
  const settle = () => xonectl(xone, "wait", "--all");
  for (const files of [2000, 20_000]) {
    const project = repositoryOf(files);
    const size = `${files.toLocaleString("en")} files`;
    report(
      `add → process starts, CLI, ${size}`,
      await latency(() => xonectl(xone, "add", "Work", "--project", project), settle),
      ["pueue", peer],
    );
    report(`add → process starts, RPC, ${size}`, await latency(() => xone.add(project), settle));
  }
}

/** Queued while paused, then run one at a time. Each xone task is committed and checked; pueue runs `true`. */
export async function throughput(t) {
  const pueue = await startPueue(t);
  await pueue?.run("pause");
  for (let n = 0; n < 100; n++) await pueue?.run("add", "--", "true");
  const peer = pueue && (await timed(() => pueue.run("start").then(() => pueue.run("wait"))));

  const xone = await startConfined(t, { concurrency: 1, agents: { a: shell("echo $XONE_TASK > out") } });
  const project = repositoryOf(2000);
  await xone.finish(project);
  await xone.call("queue.pause");
  for (let n = 0; n < 100; n++) await xone.add(project);
  const ms = await timed(() => xone.call("queue.resume").then(() => xonectl(xone, "wait", "--all")));
  assert.equal((await xone.call("daemon.status")).counts.done, 101);
  report("100 tasks, queued → done, one at a time", ms, ["pueue", peer]);
}
