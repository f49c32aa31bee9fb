import type { Check } from "../../shared/evidence.ts";

export interface Member {
  id: number;
  /** Its predecessor, unless that has landed. */
  needs: number | null;
}

/** Why a task stays out. `with` names the tasks that share the fault; none means the target itself. */
export type Objection = { with: number[] } & (
  | { status: "conflict"; files: string[] }
  | { status: "fails"; check: Check }
  | { status: "hook"; check: Check }
  | { status: "after" }
);

/** A task, as a private commit on top of those before it. */
export interface Step<Task> {
  task: Task;
  commit: string;
  tree: string;
  message: string;
}

/** All that the search can ask. It asks some questions twice, so answers should be remembered. */
export interface Trials<Task> {
  apply(task: Task, onto: string): Promise<Step<Task> | Objection>;
  /** The check that fails at the last step, through the fault of these tasks. */
  test(steps: Step<Task>[]): Promise<Check | null>;
}

export interface Solution<Task> {
  /** They pass together. */
  steps: Step<Task>[];
  out: Map<number, Objection>;
}

/**
 * Stacks as many of `tasks` on `tip` as pass together, in order, so that of two that clash the later stays out. It costs
 * one test if all pass, and about 2 log n more for each task that fails.
 */
export async function solve<Task extends Member>(
  tasks: Task[],
  tip: string,
  trials: Trials<Task>,
): Promise<Solution<Task>> {
  const out = new Map<number, Objection>();
  let steps: Step<Task>[] = [];
  for (let rest = tasks; rest.length > 0;) {
    const built = await build(steps, rest, tip, trials);
    const failure = (count: number) => trials.test(built.steps.slice(0, count));
    const all = built.steps.length;
    const isGreen = all === steps.length || !(await failure(all));
    const passing = isGreen ? all : (await firstBad(steps.length, all, failure)) - 1;
    steps = built.steps.slice(0, passing);

    const culprit = built.steps[passing]?.task;
    const check = culprit && (await failure(passing + 1));
    if (culprit && check) built.out.set(culprit.id, { status: "fails", check, with: [] });
    // What came after the culprit was tried on top of it, and is tried again.
    const decided = culprit ? rest.indexOf(culprit) + 1 : rest.length;
    for (const task of rest.slice(0, decided)) {
      const objection = built.out.get(task.id);
      if (!objection) continue;
      const earlier = new Set(tasks.slice(0, tasks.indexOf(task)));
      const before = steps.map((step) => step.task).filter((other) => earlier.has(other));
      out.set(task.id, await withPartner(objection, task, before, tip, trials));
    }
    rest = rest.slice(decided);
  }
  return { steps, out };
}

/** Applies each of `tasks` that applies, on top of `start`. */
async function build<Task extends Member>(start: Step<Task>[], tasks: Task[], tip: string, trials: Trials<Task>) {
  const { steps, out }: Solution<Task> = { steps: [...start], out: new Map() };
  const present = new Set(start.map(({ task }) => task.id));
  for (const task of tasks) {
    const result: Step<Task> | Objection =
      task.needs !== null && !present.has(task.needs)
        ? { status: "after", with: [task.needs] }
        : await trials.apply(task, steps.at(-1)?.commit ?? tip);
    if ("status" in result) out.set(task.id, result);
    else if (steps.push(result)) present.add(task.id);
  }
  return { steps, out };
}

/** A count that is bad while the one below it is not, given that `good` is not and `bad` is. */
async function firstBad(good: number, bad: number, isBad: (count: number) => Promise<unknown>): Promise<number> {
  if (bad - good <= 1) return bad;
  // The roundest number between them, so that a stack which has grown asks again what has been answered.
  const unit = 2 ** Math.floor(Math.log2(good ^ (bad - 1)));
  const middle = bad - 1 - ((bad - 1) % unit);
  return (await isBad(middle)) ? firstBad(good, middle, isBad) : firstBad(middle, bad, isBad);
}

/** Finds which of the tasks before it a task conflicts or fails with, unless it does so alone. */
async function withPartner<Task extends Member>(
  objection: Objection,
  task: Task,
  before: Task[],
  tip: string,
  trials: Trials<Task>,
): Promise<Objection> {
  if (objection.status !== "conflict" && objection.status !== "fails") return objection;
  const chain = new Set([task.needs]);
  for (const { id, needs } of before.toReversed()) if (chain.has(id)) chain.add(needs);
  const isBad = async (count: number) => {
    const some = before.filter(({ id }, index) => index < count || chain.has(id));
    const { steps, out } = await build([], [...some, task], tip, trials);
    if (objection.status === "conflict") return out.get(task.id)?.status === "conflict";
    return !out.has(task.id) && trials.test(steps);
  };
  if (await isBad(0)) return objection;
  const partner = before[(await firstBad(0, before.length, isBad)) - 1];
  return { ...objection, with: partner ? [partner.id] : [] };
}
