import assert from "node:assert/strict";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import Sqlite from "better-sqlite3";
import { checks, signals } from "../support/play.ts";
import { cleanEnv, commit, repository, scratch, until } from "../support/scratch.ts";
import { run, shell } from "../support/xone.ts";
import { fill } from "./listing.ts";
import { longestWait, median, report, startConfined, timed, xonectl } from "./measure.ts";

const [STORED, QUEUED] = [100_000, 100];

/** Tasks that pile up: done and never landed, or parked. */
export async function backlog(t) {
  const xone = await startConfined(t, { agents: { a: shell("touch out") } });
  const project = repository();
  await xone.finish(project);
  await xone.kill("SIGTERM");
  fill(xone, STORED);
  commit(project, { moved: "" });
  const measure = async (what, work) => {
    report(what, await median(5, work));
    report("  longest wait of another client", await longestWait(xone, work));
  };
  report("start → first answer, 100,000 done", await timed(() => xone.start().then(() => xone.get(1))));
  const stack = () => xone.call("stack.get", { wait: true });
  report("longest wait while the stack is made", await longestWait(xone, stack));
  await measure("stack.get, 100,000 done", stack);
  await measure("report, CLI, 100,000 done", () => xonectl(xone, "report", "--peek"));

  await xone.kill("SIGTERM");
  const reason = JSON.stringify({ code: "cut", message: "It was cut.", next: "xonectl retry" });
  const sqlite = new Sqlite(xone.store);
  sqlite.prepare("UPDATE tasks SET state = 'parked', reason = ?").run(reason);
  sqlite.close();
  const told = join(xone.home, "notices.json");
  rmSync(told, { force: true });
  await xone.start();
  report("longest wait during notices, 100,000 parked", await longestWait(xone, () => until(() => existsSync(told))));
  await measure("report, CLI, 100,000 parked", () => xonectl(xone, "report", "--peek"));
}

/** Tasks that run one at a time, with a slot to spare for the stack and without one. */
export async function restacking(t) {
  const [folder, cue] = [scratch(), signals()];
  const real = (await run(["sh", "-c", "command -v git"], { env: cleanEnv() })).stdout.trim();
  writeFileSync(join(folder, "git"), `#!/bin/sh\n${cue.note("git")}; exec ${real} "$@"\n`, { mode: 0o755 });
  for (const parallel of [1, 2]) {
    const agents = { a: shell("echo new > task-$XONE_TASK") };
    const xone = await startConfined(
      t,
      { concurrency: 2, agents, sandbox_writable: [dirname(cue.file("git"))] },
      { PATH: `${folder}:${cleanEnv().PATH}` },
    );
    const project = repository({ "xone.toml": `parallel = ${parallel}\n${checks(cue.note("checks"))}` });
    for (const name of ["git", "checks"]) rmSync(cue.file(name), { force: true });
    const ms = await timed(async () => {
      for (let n = 0; n < QUEUED; n++) assert.equal((await xone.finish(project)).state, "done");
    });
    await xone.call("stack.get", { wait: true });
    report(`${QUEUED} tasks one at a time, parallel = ${parallel}`, ms);
    report("  git processes", cue.lines("git").length, undefined, "");
    report("  runs of the checks", cue.lines("checks").length, undefined, "");
    await xone.kill("SIGTERM");
  }
}
