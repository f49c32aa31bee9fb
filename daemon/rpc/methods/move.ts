import { Refusal } from "../../../shared/errors.ts";
import type { Handler } from "../handler.ts";

export const move: Handler<"task.move"> = ({ id, first, last, before, after }, { store, queue }) => {
  queue.get(id, "move");
  if ([first, last, before, after].filter(Boolean).length !== 1) {
    throw new Refusal("invalid", "A move needs exactly one place.", "Give --first, --last, --before ID or --after ID.");
  }
  const named = before ?? after;
  if (named === id) throw new Refusal("invalid", `Task ${id} cannot go beside itself.`, "Name another queued task.");
  if (named !== undefined && queue.get(named).state !== "queued") {
    throw new Refusal("illegal-state", `Task ${named} is not queued, so it has no place to be beside.`, "xonectl ls");
  }
  const other = named ?? store.tasks.ids(["queued"]).at(first ? 0 : -1) ?? id;
  if (other !== id) store.write(() => store.tasks.move(id, first || before ? "before" : "after", other));
  return queue.describe(queue.get(id));
};
