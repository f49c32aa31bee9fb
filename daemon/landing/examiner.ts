import type { Check } from "../../shared/evidence.ts";
import type { Bench, Run } from "../gate/checks.ts";
import { failsAlike, lostTests } from "../gate/compare.ts";
import { isPass, type Outcome } from "../gate/results/result.ts";
import { neverStarted, summariseRun } from "../gate/runs.ts";
import { type CheckPlan, resolveCheckPlan, resolveSetup } from "../project/commands.ts";
import type { Job } from "./job.ts";
import type { Candidate, Pile } from "./pile.ts";
import { checkFairly } from "./room.ts";
import type { Step } from "./solve.ts";

/** What the checks say of some tasks together. */
export interface Finding {
  checks: string[];
  /** A failure that these tasks cause. */
  failure: Check | null;
  /** Failures that the tip has too. */
  inherited: Check[];
  /** Failures that the person accepted with one of the tasks. */
  accepted: Check[];
  /** Failed runs of checks that did better when they ran again. */
  flaky: Check[];
}

type Commands = Pick<CheckPlan, "checks" | "packages">;

export const isAccepted = ({ caveats }: Pick<Candidate, "caveats">) => caveats.some(({ code }) => code === "accepted");

const outcomeOf = (run: Run, { command }: Check) => run.outcomes.find(({ check }) => check.command === command);

/** Runs the checks of tasks on their combination, and tells whose fault a failure is. */
export class Examiner {
  /** The store forgets old runs and keeps no failed set-up, yet one search must get one answer to each question. */
  readonly #runs = new Map<string, Promise<Run>>();
  readonly #job: Job;
  readonly #bench: Bench;
  readonly #pile: Pile;
  readonly #vouched: number[];

  /** `vouched` are the tasks that the person named. */
  constructor(job: Job, bench: Bench, pile: Pile, vouched: number[] = []) {
    this.#job = job;
    this.#bench = bench;
    this.#pile = pile;
    this.#vouched = vouched;
  }

  /** Returns the checks of `tasks`, which together change `range`. The project's come from the base of that range. */
  async #resolveCommands(tasks: Candidate[], range: { base: string; head: string }): Promise<Commands> {
    const usesProjectChecks = tasks.some(({ checks }) => checks === null);
    const { project, target } = this.#pile;
    const plan = await resolveCheckPlan(project, range, usesProjectChecks ? null : []);
    const passedProjectChecks = tasks.some(({ checks, evidence }) => checks === null && evidence?.checks.length);
    if (passedProjectChecks && plan.checks.length === 0 && project.config.checks === undefined) {
      throw new Error(`The project no longer has a check on ${target}. Set \`checks\` in xone.toml`);
    }
    return { ...plan, checks: [...new Set([...plan.checks, ...tasks.flatMap(({ checks }) => checks ?? [])])] };
  }

  /** Returns the checks that `step` has on top of the commit `parent`. */
  async listChecks({ task, commit }: Step<Candidate>, parent: string): Promise<string[]> {
    return (await this.#resolveCommands([task], { base: parent, head: commit })).checks;
  }

  async examine(
    steps: Step<Candidate>[],
    what = steps.length === 1 ? `task ${steps[0]?.task.id}` : `${steps.length} tasks`,
  ): Promise<Finding> {
    const { tip, target } = this.#pile;
    const tasks = steps.map(({ task }) => task);
    const commit = steps.at(-1)?.commit ?? tip;
    // From the tip, so that no task can choose what checks it.
    const commands = commit === tip ? null : await this.#resolveCommands(tasks, { base: tip, head: commit });
    const finding: Finding = { checks: commands?.checks ?? [], failure: null, inherited: [], accepted: [], flaky: [] };
    if (!commands || commands.checks.length === 0) return finding;
    const run = await this.#run(commit, commands, what);
    finding.flaky = run.flaky;
    if (run.passed) return finding;

    const atTip = await this.#run(tip, commands, `the tip of ${target}`);
    const mayLoseTests = tasks.some(({ caveats }) => caveats.some(({ code }) => code === "tests-changed"));
    if (run.setupFailure && atTip.setupFailure) throw new Error(`The set-up ${summariseRun(atTip.setupFailure)}`);
    if (run.setupFailure) return { ...finding, failure: run.setupFailure };
    for (const outcome of run.outcomes.filter((outcome) => !isPass(outcome))) {
      const { check } = outcome;
      const before = outcomeOf(atTip, check);
      // A check that stops earlier than it does at the tip has not shown that the remaining tests pass.
      const runsAsMuch = before && (mayLoseTests || lostTests(before, outcome).count === 0);
      const isOld = runsAsMuch && failsAlike(before, outcome) && !(await this.#isMended(tasks, check));
      if (await this.#wasAccepted(tasks, outcome)) finding.accepted.push(check);
      else if (neverStarted(check) || (isOld && check.status === "unrunnable")) throw new Error(summariseRun(check));
      else if (isOld) finding.inherited.push(check);
      else return { ...finding, failure: check };
    }
    return finding;
  }

  /** A check that a task was meant to turn green is red at the tip too, and that excuses nothing. */
  async #isMended(tasks: Candidate[], check: Check): Promise<boolean> {
    for (const task of tasks) {
      const passed = task.evidence?.checks.some((own) => own.command === check.command && own.status === "passed");
      if (!passed) continue;
      const commands = await this.#resolveCommands([task], task);
      const before = outcomeOf(await this.#run(task.base, commands, "a base"), check);
      if (!before || isPass(before)) continue;
      // If the task's own head fails now too, an input outside the commits has changed.
      const after = outcomeOf(await this.#run(task.head, commands, `task ${task.id}`), check);
      if (after && isPass(after)) return true;
    }
    return false;
  }

  async #wasAccepted(tasks: Candidate[], outcome: Outcome): Promise<boolean> {
    for (const task of tasks.filter((task) => isAccepted(task) && this.#vouched.includes(task.id))) {
      const own = await this.#run(task.head, await this.#resolveCommands([task], task), `task ${task.id}`);
      if (failsAlike(outcomeOf(own, outcome.check), outcome)) return true;
    }
    return false;
  }

  #run(commit: string, { checks, packages }: Commands, what: string): Promise<Run> {
    const { project, target, refs } = this.#pile;
    const key = JSON.stringify([commit, checks]);
    const start = async () => {
      const setup = await resolveSetup(project, commit, packages);
      const emit: Bench["emit"] = (event) => {
        if (event.type === "check-start") this.#job.say(`Running \`${event.command}\` on ${what}`);
      };
      const order = { commit, setup, checks, refs, branch: `refs/heads/${target}` };
      return checkFairly(this.#job, this.#pile, { ...this.#bench, emit }, order);
    };
    const run = this.#runs.get(key) ?? start();
    this.#runs.set(key, run);
    return run;
  }
}
