import type { Check } from "../../shared/evidence.ts";
import type { Reason, Turn } from "../../shared/task.ts";
import { summariseRun } from "../gate/runs.ts";
import type { BranchState } from "../git/branch.ts";
import { waitForPerson } from "../queue/scheduler.ts";
import type { Destination } from "../queue/transitions.ts";
import type { TaskRecord } from "../store/tasks.ts";

/** Where an attempt leaves its task. */
export type Ending = Destination & { resumes?: number };

/** Thrown where an attempt cannot go on. */
export class Parked extends Error {
  readonly reason: Reason;

  constructor(reason: Reason) {
    super(reason.message);
    this.reason = reason;
  }
}

export function parked(id: number, code: Reason["code"], message: string, next = `xonectl retry ${id}`): Ending {
  return { state: "parked", reason: { code, message, next } };
}

/** `diskFault` is why the queue is held, if it is. */
export function stopped({ id, turns }: Pick<TaskRecord, "id" | "turns">, diskFault: string | null = null): Ending {
  const message = turns.length > 0 ? "You stopped it. Its work is kept." : "You stopped it before it began.";
  return parked(id, "stopped", diskFault ? `${message} ${diskFault}` : message);
}

export function asked(id: number, question: string): Ending {
  return parked(id, "question", `The agent asks:\n${question}`, `xonectl feedback ${id} "…"`);
}

export function setupFailed(id: number, run: Check): Reason {
  const message = `The set-up ${summariseRun(run)} Mend it, or set \`setup\` in xone.toml.`;
  return { code: "setup-failed", message, next: `xonectl retry ${id}` };
}

/** What the state of its branch does to a task; null if the task can go on. A turn would have to move the branch. */
export function heldByBranch(task: TaskRecord, branch: BranchState, forTurn: boolean): Ending | null {
  if (branch.conflicts.length > 0) return parked(task.id, "conflict", describeConflict(task, branch.conflicts));
  if (!(forTurn ? branch.inUse : branch.behind)) return null;
  const message = `You have ${task.branch} checked out, so it cannot be moved. Switch to another branch.`;
  return { state: "queued", wait: waitForPerson("branch-in-use", message) };
}

export function describeConflict({ head, branch }: TaskRecord, files: string[]): string {
  const fix = `Merge commit ${head?.slice(0, 12)} into ${branch} first.`;
  return `Your commits on the branch conflict with the agent's, in ${files.slice(0, 10).join(", ")}. ${fix}`;
}

type Resumable = Pick<TaskRecord, "id" | "turns" | "resumes">;

/** After a cut turn: resume it while resumes remain. */
export function afterCut(task: Resumable, allowed: number): Ending {
  const cause = task.turns.at(-1)?.cause;
  if (cause === "stop") return stopped(task);
  if (cause === "shutdown") return { state: "queued" };
  if (cause !== "timeout" && task.resumes < allowed) return { state: "queued", resumes: task.resumes + 1 };
  return parked(task.id, cause === "crash" ? "interrupted" : "cut", `${describeCuts(task)} Its work is kept.`);
}

/** After a cut that a hold or a budget explains. If it is the second silent stall, the first was not the task's fault either. */
export function withoutFault({ turns, resumes }: Resumable, ending: Ending): Ending {
  const stalledTwice = turns.length > 1 && turns.slice(-2).every(({ cause }) => cause === "stall");
  return stalledTwice && ending.state === "queued" ? { ...ending, resumes: Math.max(0, resumes - 1) } : ending;
}

/** After a crash that cut no turn. */
export function afterCrash(task: Resumable, allowed: number): Ending {
  if (task.turns.at(-1)?.outcome === "completed") return { state: "queued" };
  if (task.resumes < allowed) return { state: "queued", resumes: task.resumes + 1 };
  return parked(
    task.id,
    "interrupted",
    `${describeCuts(task)} The daemon died while it prepared the next turn.`.trim(),
  );
}

/** The first cause is the one to mend, and those after it may only follow from it. */
function describeCuts({ turns, resumes }: Resumable): string {
  const run = turns.slice(turns.findLastIndex(({ outcome, cause }) => outcome === "completed" || cause === "stop") + 1);
  const cuts = run.filter(({ cause }) => cause !== "shutdown").slice(-resumes - 1);
  const [first, last] = [cuts[0], cuts.at(-1)];
  if (!first || !last) return "";
  const cut = ({ n, detail }: Turn) => `Turn ${n} was cut: ${detail}.`;
  if (first === last) return cut(first);
  const again = `It was resumed ${cuts.length === 2 ? "once" : `${cuts.length - 1} times`}`;
  return `${cut(first)} ${first.detail === last.detail ? `${again}, with the same result.` : `${again}. ${cut(last)}`}`;
}
