import type { Waiting } from "../../shared/task.ts";
import type { ProjectRecord } from "../store/projects.ts";
import type { Link } from "../store/tasks.ts";

/** Everything besides the queued tasks themselves that decides which of them may start. */
export interface Conditions {
  paused: boolean;
  /** Preflight is under way. */
  standstill: boolean;
  concurrency: number;
  projects: ReadonlyMap<number, ProjectRecord>;
  /** The project of each task that holds a slot, by task id. A discarded task holds one until its processes are gone. */
  slots: ReadonlyMap<number, number>;
  /** Tasks whose state could not be written. */
  unwritable: ReadonlyMap<number, string>;
  /** Why the task's agent or judge cannot run; null if both can. */
  agentWait(task: Link): Waiting | null;
  chainWait(task: Link): Waiting | null;
  now: string;
  /** Set outside the working hours. */
  offHours: Waiting | null;
  /** Set while no task may begin, because too many await review. */
  reviewWait: Waiting | null;
}

export const waitForPerson = (code: Waiting["code"], message: string): Waiting => ({
  code,
  message,
  until: null,
  needsPerson: true,
});

const waitBriefly = (code: Waiting["code"], message: string): Waiting => ({
  code,
  message,
  until: null,
  needsPerson: false,
});

/** Names each limit that can hold the task, since watchers are not told when the other one becomes the tighter. */
function waitForSlot(projectId: number, conditions: Conditions): Waiting {
  const [parallel, { concurrency }] = [parallelOf(projectId, conditions), conditions];
  const limits =
    parallel < concurrency
      ? `Its project runs ${parallel} at a time (parallel), of ${concurrency} in all (concurrency)`
      : `Tasks run ${concurrency} at a time (concurrency)`;
  return waitBriefly("slots", `It waits its turn. ${limits}.`);
}

/** Why a queued task cannot start now; null if it can. A wait that needs the person comes first. */
export function whyWaiting(task: Link, conditions: Conditions): Waiting | null {
  const own = ownWait(task, conditions);
  return own?.needsPerson ? own : (conditions.chainWait(task) ?? own);
}

/** As `whyWaiting`, the task's predecessor aside. */
export function ownWait(task: Link, conditions: Conditions): Waiting | null {
  const { paused, projects, unwritable, slots, now } = conditions;
  if (paused) return waitForPerson("paused", "The queue is paused. To go on: xonectl resume");
  if (projects.get(task.projectId)?.paused) {
    return waitForPerson("paused", "Its project is paused. To go on: xonectl resume");
  }
  if (unwritable.has(task.id)) return waitForPerson("disk", "Its state cannot be written. See: xonectl status");
  const waits = [
    task.wait,
    conditions.agentWait(task),
    task.notBefore !== null && task.notBefore > now
      ? waitForTime(task.notBefore, "It waits for its start time.")
      : null,
    conditions.offHours,
    task.head === null ? conditions.reviewWait : null,
    conditions.standstill ? waitBriefly("paused", "It starts when preflight is over.") : null,
    hasRoom(task.projectId, conditions) && !slots.has(task.id) ? null : waitForSlot(task.projectId, conditions),
  ];
  return waits.find((wait) => wait !== null) ?? null;
}

export const waitForTime = (until: string, message: string): Waiting => ({
  code: "not-before",
  message,
  until,
  needsPerson: false,
});

/** Running tasks count against the cap too, or it would be overshot. */
export function waitForReview(cap: number, done: number, running: number): Waiting | null {
  if (done + running < cap) return null;
  const wait = waitForPerson("review", `max_unreviewed is ${cap}. Land or discard done tasks: xonectl review`);
  return { ...wait, needsPerson: done >= cap };
}

/**
 * The task to start next. Projects take turns: the one served longest ago goes first, and among those never served,
 * the first in `queues`. Within a project it is queue order, passing over tasks that must wait.
 */
export function nextTask(
  queues: { projectId: number; servedAt: number; tasks: Iterable<Link> }[],
  conditions: Conditions,
): Link | null {
  for (const { projectId, tasks } of queues.toSorted((a, b) => a.servedAt - b.servedAt)) {
    // What holds a whole project is asked once, so that a long queue is not read in vain.
    if (conditions.paused || conditions.standstill || conditions.offHours) break;
    if (conditions.projects.get(projectId)?.paused || !hasRoom(projectId, conditions)) continue;
    for (const task of tasks) if (whyWaiting(task, conditions) === null) return task;
  }
  return null;
}

const parallelOf = (projectId: number, { projects }: Conditions) => projects.get(projectId)?.parallel ?? 1;

export function hasRoom(projectId: number, conditions: Conditions): boolean {
  const { slots, concurrency } = conditions;
  const ofProject = [...slots.values()].filter((id) => id === projectId).length;
  return slots.size < concurrency && ofProject < parallelOf(projectId, conditions);
}
