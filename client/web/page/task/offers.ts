import type { State, Task } from "../../../../shared/task.ts";

export type Offer =
  "edit" | "move" | "feedback" | "retry" | "stop" | "accept" | "rewind" | "discard" | "restore" | "land" | "undo";

const OFFERS: Record<State, Offer[]> = {
  queued: ["feedback", "move", "edit", "stop", "discard"],
  running: ["feedback", "stop", "discard"],
  parked: ["feedback", "rewind", "retry", "accept", "edit", "discard"],
  done: ["feedback", "land", "rewind", "discard"],
  discarded: ["restore"],
};

/** The commands that a task has controls for. The daemon has the last word. */
export function offersFor({ state, head, landed }: Pick<Task, "state" | "head" | "landed">): Offer[] {
  if (landed) return ["undo"];
  return OFFERS[state].filter((offer) => head !== null || (offer !== "accept" && offer !== "rewind"));
}
