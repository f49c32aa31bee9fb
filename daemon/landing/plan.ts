import type { StackEntry } from "../../shared/landing.ts";
import { summariseRun } from "../gate/runs.ts";
import type { Drafter } from "./drafts.ts";
import type { Examiner, Finding } from "./examiner.ts";
import type { Candidate, Pile } from "./pile.ts";
import { type Objection, type Solution, solve, type Trials } from "./solve.ts";

/** What can land of a pile. A task that is in neither `steps` nor `out` is edited, or is kept back by `fault`. */
export interface Plan extends Solution<Candidate> {
  finding: Finding;
  fault: string | null;
}

export async function planOf(pile: Pile, draft: Drafter, examiner: Examiner, signal: AbortSignal): Promise<Plan> {
  const trials: Trials<Candidate> = {
    async apply(task, onto) {
      signal.throwIfAborted();
      const result = await draft(task, onto);
      return "status" in result ? result : { ...result, task };
    },
    test: async (steps) => (await examiner.examine(steps)).failure,
  };
  let tasks = pile.tasks.filter(({ edited }) => !edited);
  for (let fault: string | null = null; ;) {
    const solution = await solve(tasks, pile.tip, trials);
    const finding = await examiner.examine(solution.steps);
    // A red tip is no task's fault, but only a task that may go without that check can land on it.
    const barred = new Set<Candidate>();
    for (const [index, step] of finding.inherited.length > 0 ? solution.steps.entries() : []) {
      const { task } = step;
      const isExcused = task.allowBaseFailures || pile.project.config.allow_base_failures;
      const own = isExcused ? [] : await examiner.listChecks(step, solution.steps[index - 1]?.commit ?? pile.tip);
      const red = finding.inherited.find(({ command }) => own.includes(command));
      if (!red) continue;
      fault = `The tip of ${pile.target} already fails: ${summariseRun(red)}`;
      barred.add(task);
    }
    if (barred.size === 0) return { ...solution, finding, fault };
    tasks = tasks.filter((task) => !barred.has(task));
  }
}

export function entryOf(
  { id, title, head }: Pick<StackEntry, "id" | "title" | "head">,
  standing: Exclude<Objection, { status: "hook" }> | { status: "ready" | "unknown" | "edited" },
): StackEntry {
  return { id, title, head, with: [], files: [], check: null, ...standing };
}
