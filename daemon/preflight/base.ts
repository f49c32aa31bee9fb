import type { Check } from "../../shared/evidence.ts";
import type { Finding } from "../../shared/status.ts";
import { PROJECT_FILE } from "../config/project.ts";
import { about } from "../doctor/finding.ts";
import type { Run } from "../gate/checks.ts";
import { describeFlake } from "../gate/faults.ts";
import { isPass } from "../gate/results/result.ts";
import { summariseRun } from "../gate/runs.ts";
import type { TaskGroup } from "../store/tasks.ts";
import { named, type Start } from "./start.ts";

export function setupFault(subject: string, failure: Check, tasks: TaskGroup): Finding {
  const message = `The set-up ${summariseRun(failure)} That would park ${named(tasks)}.`;
  return about(subject).fault(message, `Mend it and commit, or set another setup in ${PROJECT_FILE}`);
}

/** What a run of the checks at the base means for tasks that have those checks. */
export function judgeBase(subject: string, { project, commit }: Start, run: Run, tasks: TaskGroup): Finding[] {
  const { ok, warning, fault } = about(subject);
  if (run.setupFailure) return [setupFault(subject, run.setupFailure, tasks)];
  const [{ target, checks: own }] = tasks;
  const base = `The base, ${commit.slice(0, 7)} for ${target},`;
  if (run.outcomes.length === 0) {
    const chosen = own !== null || project.config.checks !== undefined;
    const message = `There is no check for ${named(tasks)}.`;
    return [chosen ? warning(message, null) : fault(message, `Put checks = ["your test command"] in ${PROJECT_FILE}`)];
  }

  const flakes = run.flaky.map((check) => warning(describeFlake(check), null));
  const failing = run.outcomes.filter((outcome) => !isPass(outcome)).map(({ check }) => check);
  if (failing.length === 0) {
    const commands = run.outcomes.map(({ check }) => `\`${check.command}\``).join(", ");
    return [ok(`${base} passes ${commands}, for ${named(tasks)}.`), ...flakes];
  }

  const cause = `${base} is failing. ${failing.map(summariseRun).join(" ")}`;
  // A check that was chosen for a task is often the very thing that it is to make pass.
  if (own !== null)
    return [warning(`${cause} Unless the work mends that, ${named(tasks)} will park.`, null), ...flakes];
  if (failing.some(({ status }) => status === "unrunnable")) {
    const next = `Install what it needs, or correct setup and checks in ${PROJECT_FILE}`;
    return [fault(`${cause} That would park ${named(tasks)}.`, next)];
  }
  const exposed = project.config.allow_base_failures ? [] : tasks.filter((task) => !task.allowBaseFailures);
  if (exposed.length === 0) return [warning(`${cause} That is allowed, and gives a caveat.`, null), ...flakes];
  const next = `Mend it and commit, or put allow_base_failures = true in ${PROJECT_FILE}`;
  return [fault(`${cause} Unless the work mends that, ${named(exposed)} will park.`, next), ...flakes];
}
