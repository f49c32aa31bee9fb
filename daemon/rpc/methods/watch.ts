import type { Handler } from "../handler.ts";
import { LISTED_STATES } from "./list.ts";

// Each reads its snapshot and registers its watcher in one synchronous step, so no change falls between them.

export const watchTask: Handler<"task.watch"> = ({ id, ...range }, { store, queue, watchers }, caller) => {
  const task = queue.describe(queue.get(id));
  const after = store.events.cursor(id, range);
  watchers.followTask(caller, id, after);
  return { task, after, seq: store.events.lastSeq(id) };
};

export const watchQueue: Handler<"queue.watch"> = ({ ids, state }, { store, queue, watchers }, caller) => {
  const only = ids && new Set(ids);
  const tasks = only
    ? [...only].map((id) => queue.get(id)).filter((task) => state?.includes(task.state) ?? true)
    : store.tasks.list(state ?? LISTED_STATES);
  watchers.followQueue(caller, only);
  return { tasks: queue.describeAll(tasks) };
};
