import { questionIn } from "../../agents/question.ts";
import { resolveWaivers } from "../../queue/choices.ts";
import { FRESH_ALLOWANCE } from "../../queue/queue.ts";
import { purposeOfNextTurn } from "../../runner/requests.ts";
import type { TaskRecord } from "../../store/tasks.ts";
import type { Handler } from "../handler.ts";

export const retry: Handler<"task.retry"> = ({ id, fresh, ...waivers }, { store, queue }) =>
  store.write(() => {
    const task = queue.get(id, "retry");
    const { projectId } = task;
    const isForBase = ({ reason, base }: TaskRecord) => reason?.code === "base-failing" && base === task.base;
    const alike = waivers.allowBaseFailures && isForBase(task) ? store.tasks.list(["parked"], { projectId }) : [];
    const others = alike.filter((other) => other.id !== id && isForBase(other));
    for (const other of others)
      queue.transition(other, { state: "queued" }, { ...FRESH_ALLOWANCE, allowBaseFailures: true });
    // The person may have mended what made them fail, such as a database that was down.
    const asksOnlyJudge = task.reason?.code === "judge-inconclusive";
    if (!waivers.allowBaseFailures && !waivers.allowTestChanges && !asksOnlyJudge) store.runs.forgetFailures(projectId);

    const nudge = purposeOfNextTurn(task, store.messages.list(id)) === null ? nudgeFor(task, fresh) : null;
    if (nudge) store.messages.post(id, "nudge", nudge);
    if (fresh) store.threads.delete(id);
    const queued = queue.transition(
      task,
      { state: "queued" },
      { ...FRESH_ALLOWANCE, ...resolveWaivers(waivers, task) },
    );
    return { ...queued, others: others.map((other) => other.id) };
  });

/** Without one, an agent that has completed its turn gets no other, and only the gate runs again. */
function nudgeFor({ turns, reason }: TaskRecord, fresh = false): string | null {
  if (questionIn(turns.at(-1)?.message ?? "")) {
    return "The person retried the task and gave no answer to the question. If it still needs one, ask again.";
  }
  if (reason?.code === "no-changes")
    return "Git shows no change from the work so far. The person asks for another try.";
  return fresh ? "The person asks for another try. Hold what the branch has against the task, and finish it." : null;
}
