import { Refusal } from "../../shared/errors.ts";
import type { Params } from "../../shared/methods.ts";
import type { Store } from "../store/store.ts";
import type { Link, TaskRecord } from "../store/tasks.ts";
import { readTime } from "./time.ts";

type Order = Pick<TaskRecord, "after" | "notBefore">;

/** When a task may start, as chosen at `add`, or at `edit` and laid over `before`. */
export function resolveOrder(
  { after, noAfter, at }: Pick<Params<"task.edit">, "after" | "noAfter" | "at">,
  store: Store,
  before?: Order & { id: number },
): Order {
  if (after !== undefined && noAfter) {
    throw new Refusal("invalid", "A task cannot have both a predecessor and none.", "Give --after or --no-after.");
  }
  if (after !== undefined && before) refuseCycle(store, before.id, predecessorOf(store, after));
  return {
    after: after !== undefined ? predecessorOf(store, after).id : noAfter ? null : (before?.after ?? null),
    notBefore: at === undefined ? (before?.notBefore ?? null) : readTime(at, new Date()).toISOString(),
  };
}

/** Refuses a task that nothing can come after. */
export function predecessorOf(store: Store, id: number): Link {
  const link = store.tasks.link(id);
  if (!link) throw new Refusal("not-found", `There is no task ${id} to come after.`, "xonectl ls");
  if (link.state === "discarded" && link.landed === null) {
    throw new Refusal(
      "illegal-state",
      `Task ${id} is discarded, so nothing can come after it.`,
      `xonectl restore ${id}`,
    );
  }
  return link;
}

function refuseCycle(store: Store, id: number, predecessor: Link): void {
  for (let link: Link | undefined = predecessor; link; link = store.tasks.link(link.after)) {
    if (link.id !== id) continue;
    const cause = predecessor.id === id ? "itself" : `task ${predecessor.id}, which already comes after it`;
    throw new Refusal("invalid", `Task ${id} cannot come after ${cause}.`, `xonectl show ${predecessor.id}`);
  }
}
