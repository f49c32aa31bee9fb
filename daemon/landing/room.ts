import { aborted } from "node:util";
import { listed } from "../../shared/stack-words.ts";
import { type Bench, findCachedRun, type Order, type Run, runChecks } from "../gate/checks.ts";
import type { Queue } from "../queue/queue.ts";
import type { TaskRecord } from "../store/tasks.ts";
import type { Job } from "./job.ts";
import type { Pile } from "./pile.ts";

/** Takes a slot, free or not, so that no task starts in the room that `work` needs. */
export async function withSlot<T>(queue: Queue, { id, projectId }: TaskRecord, work: () => Promise<T>): Promise<T> {
  queue.slots.set(-id, projectId);
  try {
    return await work();
  } finally {
    queue.slots.delete(-id);
    queue.conditionsChanged();
  }
}

/** The tasks that fill the project's `parallel`. None if there is room beside them. */
function rivals({ queue }: Job, { projectId, project }: Pile): number[] {
  const running = [...queue.slots].flatMap(([id, its]) => (id > 0 && its === projectId ? id : []));
  return running.length < project.config.parallel ? [] : running;
}

/**
 * Beside tasks that fill the project, a pass counts at once. A failure may be over a port that an agent holds, so it is
 * tried again once there is room.
 */
export async function fairly<T>(
  job: Job,
  pile: Pile,
  attempt: (isCrowded: boolean) => Promise<T>,
  counts: (result: T) => boolean,
): Promise<T> {
  if (rivals(job, pile).length > 0) {
    const result = await attempt(true);
    if (counts(result)) return result;
  }
  for (let ids = rivals(job, pile); ids.length > 0; ids = rivals(job, pile)) {
    job.say(`That failed beside task ${listed(ids)}. Waiting for a slot, to try it again`);
    const ended = Promise.race(ids.map((id) => job.runner.ended(id)));
    job.signal.throwIfAborted();
    await Promise.race([ended, aborted(job.signal, ended)]);
    job.signal.throwIfAborted();
  }
  return attempt(false);
}

/** A failure that does not count is not remembered. */
export async function checkFairly(job: Job, pile: Pile, bench: Bench, order: Order): Promise<Run> {
  const { cache } = bench;
  const known = await findCachedRun(bench, order);
  if (known) return known;
  const wary: Bench["cache"] = { ...cache, put: async (key, run) => (run.passed ? cache.put(key, run) : undefined) };
  const attempt = (isCrowded: boolean) =>
    runChecks(isCrowded ? { ...bench, cache: wary } : bench, { ...order, trustsFailure: true, reruns: !isCrowded });
  return fairly(job, pile, attempt, ({ passed }) => passed);
}
