import type { Task } from "../../shared/task.ts";
import { isStranded } from "../queue/chains.ts";
import { FRESH_ALLOWANCE, type Queue } from "../queue/queue.ts";
import type { Store } from "../store/store.ts";
import { type Ending, stopped } from "./endings.ts";
import type { Attempt } from "./ports.ts";

/** Faults that may have kept work from being saved. A stop must not hide them. */
const GRAVE = ["internal", "project-missing"];

/** Writes an attempt's ending, in one step with a last look at what the person has done meanwhile. */
export function finish(
  { store, queue }: { store: Store; queue: Queue },
  attempt: Attempt,
  ending: Ending,
  { workedMs, feedbackSeen }: { workedMs: number; feedbackSeen: number },
): Task {
  return store.write(() => {
    const task = queue.get(attempt.task.id);
    if (task.state !== "running" || task.attempt !== attempt.task.attempt) return queue.describe(task);

    const reasonCode = ending.state === "parked" ? ending.reason.code : "";
    // On a full disk, `stop` aborts the attempt without storing `stopping`.
    const isStopped = task.stopping || (queue.diskFault !== null && reasonCode === "stopped");
    if (isStopped && !GRAVE.includes(reasonCode)) {
      return queue.transition(task, stopped(task, queue.diskFault));
    }
    if (!task.stopping && store.messages.newestPendingFeedback(task.id) > feedbackSeen) {
      return queue.transition(task, ending.state === "queued" ? ending : { state: "queued" }, FRESH_ALLOWANCE);
    }
    if (ending.state === "done" && (task.behind > 0 || isStranded(task, store.tasks.link(task.after)))) {
      return queue.transition(task, { state: "queued" }, { workedMs: task.workedMs + workedMs });
    }
    const scrubbed =
      ending.state === "parked"
        ? { ...ending, reason: { ...ending.reason, message: attempt.scrub(ending.reason.message) } }
        : ending;
    return queue.transition(task, scrubbed, { workedMs: task.workedMs + workedMs });
  });
}
