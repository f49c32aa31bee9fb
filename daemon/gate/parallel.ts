import { EventEmitter, once } from "node:events";
import type { Project } from "../project/project.ts";

const underWay = new Map<string, number>();
const ends = new EventEmitter().setMaxListeners(0);

/**
 * Does `work` once fewer than `parallel` runs of the project's checks are under way. Slots see to that among tasks, but
 * a landing does not wait for a slot, and its checks may want the same port as a task's.
 */
export async function withinParallel<T>({ folder, config }: Project, signal: AbortSignal, work: () => Promise<T>) {
  const count = () => underWay.get(folder) ?? 0;
  while (count() >= config.parallel) await once(ends, folder, { signal }).catch(() => signal.throwIfAborted());
  underWay.set(folder, count() + 1);
  try {
    return await work();
  } finally {
    underWay.set(folder, count() - 1);
    ends.emit(folder);
  }
}
