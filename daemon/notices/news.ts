import { type Group, groupBy } from "../../shared/groups.ts";
import type { Hold } from "../../shared/task.ts";
import type { PendingTask } from "../store/pending.ts";

/** How the queue stands, as far as notices care. */
export interface Scene {
  pending: PendingTask[];
  holds: Hold[];
  /** Holds that were released on trial. If one comes back, it is the same hold. */
  released: Pick<Hold, "agent" | "code">[];
  /** A task has run since the last look. */
  worked: boolean;
  /** No task runs, and none will start without the person. */
  idle: boolean;
}

export type News = { type: "task"; tasks: Group<PendingTask> } | { type: "hold"; hold: Hold } | { type: "idle" };

const BUSY = "busy";

/** A task that has been parked for longer than a night does not speak for those that join it. */
const SAME_NIGHT_MS = 12 * 3_600_000;

const OF_PROJECT = ["base-failing", "setup-failed", "check-unrunnable", "project-missing"];
const OF_MACHINE = ["cut", "interrupted", "judge-inconclusive", "internal"];

const keyOfTask = ({ id, changedAt }: PendingTask) => `task ${id} ${changedAt}`;
const keyOfHold = ({ agent, code }: Scene["released"][number]) => `hold ${code} ${agent ?? ""}`;

function causeOf({ id, project, code, message }: PendingTask): string {
  return `${code} ${OF_PROJECT.includes(code) ? project : OF_MACHINE.includes(code) ? message : id}`;
}

/** What the person has yet to hear, once for each cause, and what to remember for the next look. */
export function newsIn(scene: Scene, told: ReadonlySet<string>, now: number): { news: News[]; told: Set<string> } {
  // The person who stopped a task knows.
  const pending = scene.pending.filter(({ code }) => code !== "stopped");
  const heard = pending.filter((task) => told.has(keyOfTask(task)) && now - Date.parse(task.changedAt) < SAME_NIGHT_MS);
  const known = new Set(heard.map(causeOf));
  const fresh = pending.filter((task) => !told.has(keyOfTask(task)) && !known.has(causeOf(task)));

  const begun = scene.holds.filter((hold) => hold.tasks > 0 && !told.has(keyOfHold(hold)));
  const lasting = [...scene.holds, ...scene.released].map(keyOfHold).filter((key) => told.has(key));
  const wasBusy = scene.worked || told.has(BUSY);
  // A hold that stops everything has said so itself.
  const isOver = wasBusy && scene.idle && !scene.holds.some(({ tasks }) => tasks > 0);
  return {
    news: [
      ...groupBy(fresh, causeOf).map((tasks): News => ({ type: "task", tasks })),
      ...begun.map((hold): News => ({ type: "hold", hold })),
      ...(isOver ? [{ type: "idle" } as const] : []),
    ],
    told: new Set([
      ...pending.map(keyOfTask),
      ...lasting,
      ...begun.map(keyOfHold),
      ...(wasBusy && !isOver ? [BUSY] : []),
    ]),
  };
}
