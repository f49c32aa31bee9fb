import Sqlite from "better-sqlite3";
import { git, repository } from "../support/scratch.ts";
import { shell } from "../support/xone.ts";
import { fill } from "./listing.ts";
import { longestWait, median, report, startConfined, xonectl } from "./measure.ts";

const NIGHT = 20;

/** Gives a stopped daemon `count` tasks. The new ones have the history of task 1. */
function fillWithHistory(xone, count) {
  fill(xone, count);
  const sqlite = new Sqlite(xone.store);
  sqlite.exec(`INSERT INTO history (taskId, at, state, code, spend)
    SELECT tasks.id, at, history.state, code, history.spend FROM tasks CROSS JOIN history
    WHERE taskId = 1 AND tasks.id > (SELECT max(taskId) FROM history) ORDER BY tasks.id, history.id`);
  sqlite.close();
}

export async function morning(t) {
  const xone = await startConfined(t, { agents: { a: shell("touch out-$XONE_TASK") } });
  const project = repository();
  git(project, "config", "user.name", "Bench");
  git(project, "config", "user.email", "bench@example.com");
  await xone.finish(project);
  await xone.call("task.land", { all: true });
  await xonectl(xone, "report");
  for (let added = 0; added < NIGHT; added++) await xone.finish(project);

  for (const count of [10_000, 100_000]) {
    await xone.kill("SIGTERM");
    fillWithHistory(xone, count);
    await xone.start();
    await xone.call("stack.get", { wait: true });
    const verbs = {
      [`report, a night of ${NIGHT}`]: ["report", "--peek"],
      "report, all time": ["report", "--since", "1d"],
      stats: ["stats"],
    };
    for (const [name, args] of Object.entries(verbs)) {
      const run = () => xonectl(xone, ...args);
      report(`${name}, CLI, ${count.toLocaleString("en")} tasks`, await median(5, run));
      report("  longest wait of another client", await longestWait(xone, run));
    }
  }
}
