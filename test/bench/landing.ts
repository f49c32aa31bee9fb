import assert from "node:assert/strict";
import { git } from "../support/scratch.ts";
import { shell } from "../support/xone.ts";
import { median, report, repositoryOf, startConfined, timed, xonectl } from "./measure.ts";

const TASKS = 100;

/** The stack and `land`, on tasks that each add a file to a repository of 1,000, whose check is `true`. */
export async function landing(t) {
  const xone = await startConfined(t, { agents: { add: shell("echo new > task-$XONE_TASK") } });
  const project = repositoryOf(1000);
  git(project, "config", "user.name", "Bench");
  git(project, "config", "user.email", "bench@example.com");
  const ids = [];
  for (let n = 0; n < TASKS + 10; n++) ids.push((await xone.add(project, "Add")).id);
  await xone.settled(ids.at(-1));
  await xone.call("queue.pause");

  report("land, CLI, one task onto a moved target", await median(9, (run) => xonectl(xone, "land", ids[run])));
  report(`stack, CLI, ${TASKS} tasks after the target moved`, await timed(() => xonectl(xone, "stack")));
  const [{ entries }] = await xone.call("stack.get", {});
  assert.equal(entries.filter(({ status }) => status === "ready").length, TASKS);
  report(`stack, CLI, ${TASKS} tasks, known`, await median(9, () => xonectl(xone, "stack")));
  report(`land --all, CLI, ${TASKS} tasks`, await timed(() => xonectl(xone, "land", "--all")));
  report("undo, CLI", await median(9, (run) => xonectl(xone, "undo", ids[run])));
}
