import type { Left } from "../../shared/landing.ts";
import { whyOut } from "../../shared/stack-words.ts";
import { secretsOf } from "../agents/agents.ts";
import { describeRun, summariseRun } from "../gate/runs.ts";
import { parked } from "../runner/endings.ts";
import { MERGES } from "../runner/merge.ts";
import type { Parts } from "../runner/parts.ts";
import { redact } from "../runner/redact.ts";
import type { TaskRecord } from "../store/tasks.ts";
import { isAccepted } from "./examiner.ts";
import { sentenceOf } from "./job.ts";
import { type Candidate, isCurrent } from "./pile.ts";
import { entryOf } from "./plan.ts";
import type { Objection } from "./solve.ts";

export function leftOf(
  { id, title }: TaskRecord,
  code: Left["code"],
  message: string,
  next = `xonectl land ${id}`,
): Left {
  return { id, title, code, message, next, sentBack: false };
}

export const changedMeanwhile = (task: TaskRecord) =>
  leftOf(task, "changed", `Task ${task.id} changed while it was being landed.`, `xonectl show ${task.id}`);

/** It keeps its caveats, since the gate's word on it stands and `land` takes it up again. */
export function park(parts: Parts, task: TaskRecord, left: Left): Left {
  const ending = parked(task.id, "land-failed", left.message, left.next);
  if (isCurrent(parts, task)) parts.queue.transition(task, ending, { caveats: task.caveats });
  return left;
}

/** The gate must see the commits that the person added to its branch. */
export function gateAgain(parts: Parts, task: Candidate): Left {
  if (!isCurrent(parts, task)) return changedMeanwhile(task);
  parts.queue.transition(task, { state: "queued" });
  const message = `Task ${whyOut(entryOf(task, { status: "edited" }), task.target)}`;
  return { ...leftOf(task, "changed", message, waitThenLand(task)), sentBack: true };
}

const waitThenLand = ({ id }: Candidate) => `xonectl wait ${id} && xonectl land ${id}`;

/** Says why a task stays out, and changes nothing. */
export function explain(parts: Parts, task: Candidate, objection: Objection): Left {
  const message =
    objection.status === "hook"
      ? `Your hooks did not pass task ${task.id}: ${summariseRun(objection.check)}`
      : `Task ${whyOut(entryOf(task, objection), task.target)}`;
  const next = objection.status === "after" ? `xonectl show ${objection.with[0]}` : undefined;
  return leftOf(task, objection.status, sentenceOf(parts, task.root, message), next);
}

/** Hands a task back to its thread, once all that it clashes with has landed. */
export function sendBack(parts: Parts, task: Candidate, objection: Objection, named: number[]): Left {
  const { store, queue, config } = parts;
  const left = explain(parts, task, objection);
  if (objection.status === "after") return left;
  if (!isCurrent(parts, task)) return changedMeanwhile(task);
  const check = objection.status === "conflict" ? null : objection.check;
  const wasSeen = task.evidence?.checks.some(
    ({ command, status }) => command === check?.command && status !== "passed",
  );
  if (isAccepted(task) && wasSeen && !named.includes(task.id)) {
    return { ...left, message: `${left.message} You accepted it with that check failing, so it lands only by name.` };
  }
  const withoutHooks = `${left.next} --no-verify`;
  if (left.code === "hook" && check?.status !== "failed") {
    const next = `Mend the hook, which runs in the sandbox, or go without it: ${withoutHooks}`;
    return park(parts, task, { ...left, next });
  }
  if (check && task.merges >= MERGES) {
    const message = `${left.message} It has already gone back to its agent ${task.merges} times.`;
    const next = [`xonectl feedback ${task.id} "…"`, ...(left.code === "hook" ? [withoutHooks] : [])].join("\n");
    return park(parts, task, { ...left, message, next });
  }

  store.write(() => {
    const cause =
      left.code === "hook"
        ? "The person's commit hooks refused your work when it was to land."
        : `Your work fails together with what is now on ${task.target}. Mend it so that both do what they were meant to.`;
    if (check)
      store.messages.post(task.id, "findings", redact(`${cause}\n\n${describeRun(check)}`, secretsOf(config.current)));
    store.events.append(task.id, { type: "notice", text: `${left.message} It goes back to its agent.` });
    // A conflict is counted when the task is moved.
    queue.transition(task, { state: "queued" }, { behind: task.behind + 1, merges: task.merges + (check ? 1 : 0) });
  });
  return { ...left, next: waitThenLand(task), sentBack: true };
}
