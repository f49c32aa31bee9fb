import type { TaskEvent } from "../shared/events.ts";
import { TRIALS } from "./evidence.ts";

/** Whether a transcript shows the event, or it only marks a step that other events already tell of. */
export function isWorthShowing(event: TaskEvent): boolean {
  // Every task starts queued, and a turn's heading says that it runs.
  if (event.type === "state") return event.seq > 1 && event.state !== "running";
  if (event.type === "stage") return event.stage === "judge";
  return event.type !== "point" || ["rewind", "merge", "person"].includes(event.point.kind);
}

/** What goes before the command. */
export const checkLabel = ({ setup, trial }: Extract<TaskEvent, { type: "check" | "check-start" }>) =>
  setup ? "Set-up" : trial ? TRIALS[trial] : "Check";
