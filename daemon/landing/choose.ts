import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Caveat } from "../../shared/task.ts";
import { PROJECT_FILE, readProjectConfig } from "../config/project.ts";
import { isHeadFileOnBranch } from "../project/config.ts";
import { openProject } from "../project/project.ts";
import type { Parts } from "../runner/parts.ts";
import { Overview } from "../store/overview.ts";
import type { TaskGroup, TaskRecord } from "../store/tasks.ts";
import { groupsOf } from "./pile.ts";

/** Of one target's done tasks, the first this many are stacked. That bounds the work where tasks are never landed. */
const STACKED = 200;

/** The done tasks that are stacked for each target, and how many more there are. */
export function stacked({ store, queue }: Parts, projectId?: number): { group: TaskGroup; more: number }[] {
  return new Overview(store)
    .byTarget(projectId, STACKED)
    .flatMap(({ ids, total }) =>
      groupsOf(ids.map((id) => queue.get(id))).map((group) => ({ group, more: total - ids.length })),
    );
}

const isHeldUp = ({ reason }: TaskRecord) => reason?.code === "land-failed";

/** Which tasks a landing is for. Without `ids` it is all that can land, within the other fields. */
export interface Selection {
  ids?: number[];
  projectId?: number;
  target?: string;
  only?: number[];
}

/** Returns the tasks of `selection`, with the done predecessors of the named ones. Rejects one that cannot land. */
export function selectTasks({ store, queue }: Parts, { ids, projectId, target, only }: Selection): TaskRecord[] {
  const overview = new Overview(store);
  const onlyIds = only && new Set(only);
  const all = (ids ? [] : [...overview.unlandedIds({ projectId }), ...overview.parked("land-failed").ids])
    .filter((id) => onlyIds?.has(id) ?? true)
    .map((id) => queue.get(id))
    .filter((task) => (projectId ?? task.projectId) === task.projectId && (target ?? task.target) === task.target);
  const chosen = new Map(all.map((task) => [task.id, task]));
  const canLand = (task: TaskRecord) => isHeldUp(task) || (task.state === "done" && task.landed === null);
  for (const id of ids ?? []) {
    let task: TaskRecord | undefined = isHeldUp(queue.get(id)) ? queue.get(id) : queue.get(id, "land");
    for (; task && canLand(task) && !chosen.has(task.id); task = store.tasks.find(task.after ?? 0))
      chosen.set(task.id, task);
  }
  return [...chosen.values()];
}

/** Makes those of `tasks` that are parked as `land-failed` done again, and returns them all as they are now. */
export function reopenFailedLandings({ store, queue }: Parts, tasks: TaskRecord[]): TaskRecord[] {
  // What kept a task from landing says nothing against the gate's word on it.
  store.write(() => {
    for (const task of tasks.filter(isHeldUp)) queue.transition(task, { state: "done", caveats: task.caveats });
  });
  return tasks.map(({ id }) => queue.get(id));
}

/** Any other is for a person to read first. */
const HARMLESS: Caveat["code"][] = ["no-judge", "base-failing", "flaky"];

/** Returns whether the done `task` may land without the user's command, if its project has `auto_land`. */
export function canAutoLand({ caveats, pullRequest, evidence, head, removedHead }: TaskRecord): boolean {
  const hasOnlyAllowedCaveats = caveats.every(({ code }) => HARMLESS.includes(code));
  return hasOnlyAllowedCaveats && pullRequest === null && !evidence?.unreportedTests?.count && head !== removedHead;
}

/** Returns whether `auto_land` is set for the project and target of `task`. The stack reports a config that is invalid. */
export function isAutoLandEnabled(task: TaskRecord): Promise<boolean> {
  return openProject(task).then(
    ({ config }) => config.auto_land,
    () => false,
  );
}

/** Returns whether the checkout's files alone show that `isAutoLandEnabled` is false, which saves a git process. */
export function isAutoLandKnownOff({ root, project, target }: TaskRecord): boolean {
  if (!isHeadFileOnBranch(join(root, ".git"), target) || !existsSync(join(project, PROJECT_FILE))) return false;
  try {
    return !readProjectConfig(project).auto_land;
  } catch {
    return true;
  }
}
