import type { Params } from "../shared/methods.ts";
import type { Task } from "../shared/task.ts";
import type { Connection } from "./channel.ts";

const PAGE = 100;

/** So many are asked for ahead, so that the daemon reads one page while the caller works on another. */
const AHEAD = 4;

/** The tasks in queue order, a page at a time. */
export async function* pagesOf(call: Connection["call"], filter: Params<"task.ids">): AsyncIterable<Task[]> {
  const ids = await call("task.ids", filter);
  const coming: Promise<Task[]>[] = [];
  for (let next = 0; next < ids.length || coming.length > 0;) {
    for (; next < ids.length && coming.length < AHEAD; next += PAGE) {
      const page = call("task.getMany", { ids: ids.slice(next, next + PAGE) });
      // If the connection ends they all fail, and the first says so.
      page.catch(() => {});
      coming.push(page);
    }
    const tasks = (await coming.shift()) ?? [];
    if (tasks.length > 0) yield tasks;
  }
}
