import type { Check, Evidence, TestChanges } from "../../shared/evidence.ts";
import type { Reason } from "../../shared/task.ts";
import { areWeakened, describeRun, endOf, indented, neverStarted, some, summariseRun } from "./runs.ts";

/** One condition that does not hold. */
export interface Fault {
  code: Reason["code"];
  message: string;
  /** Absent if it is not the agent's to mend. */
  findings?: string;
  /** What to run after `xonectl`. */
  next: string;
}

export interface Waivers {
  allowTestChanges: boolean;
  allowBaseFailures: boolean;
}

const SHOWN_LINES = 24;

/** What the runs of the checks show to be wrong. What the task is to blame for comes first. */
export function checkFaults(id: number, evidence: Evidence, waivers: Waivers): Fault[] {
  const { checks, testChanges, baseFailing, base } = evidence;
  const unrunnable = [
    ...checks.filter(({ status }) => status === "unrunnable"),
    ...(testChanges?.originals.filter(neverStarted) ?? []),
  ];
  const faults = unrunnable.map((check): Fault => {
    const message = `The check ${summariseRun(check)} That is a fault of the environment, and says nothing of the work.`;
    return { code: "check-unrunnable", message, next: `retry ${id}` };
  });
  if (testChanges && areWeakened(evidence) && !waivers.allowTestChanges && unrunnable.length === 0) {
    faults.push(testsChanged(id, base, testChanges));
  }

  const failing = checks.filter(({ status }) => status !== "passed" && status !== "unrunnable");
  const isInherited = ({ command }: Check) => baseFailing.includes(command);
  for (const check of failing.filter((check) => !isInherited(check))) {
    const message = `The check \`${check.command}\` ${endOf(check)}.`;
    faults.push({
      code: "checks-failed",
      message,
      findings: `A check fails. ${describeRun(check)}`,
      next: `feedback ${id} "…"`,
    });
  }
  for (const check of waivers.allowBaseFailures ? [] : failing.filter(isInherited)) {
    const message = `The check \`${check.command}\` ${endOf(check)}. It does so at the base, ${base.slice(0, 12)}, too, without the task's work.`;
    const findings = `A check fails, and did so before your work. Mend it if that is part of the task; if not, change nothing and say so. ${describeRun(check)}`;
    faults.push({ code: "base-failing", message, findings, next: `retry ${id} --allow-base-failures` });
  }
  return faults;
}

function testsChanged(id: number, base: string, changes: TestChanges): Fault {
  const lines = changes.lines.split("\n");
  const excerpt = [...lines.slice(0, SHOWN_LINES), ...(lines.length > SHOWN_LINES ? ["…"] : [])].join("\n");
  const message = [describeTestChanges(changes), changes.lines && indented(excerpt)].filter(Boolean).join("\n");
  const findings = [
    message,
    ...brokenOf(changes).map((check) => `With the original tests, ${describeRun(check)}`),
    `Restore the tests and checks as they were at ${base}, and make them run and pass. If the task needs them to \
change, leave them and explain why in your message: the person will decide.`,
  ];
  return { code: "tests-changed", message, findings: findings.join("\n\n"), next: `retry ${id} --allow-test-changes` };
}

const brokenOf = ({ originals, broken }: TestChanges) => originals.filter(({ command }) => broken.includes(command));

export function describeTestChanges(changes: TestChanges): string {
  const { paths, lost, lostNames, disabledAssertions = [] } = changes;
  const ran =
    lost === 1 ? "One test that ran at the base no longer runs" : `${lost} tests that ran at the base no longer run`;
  return [
    ...brokenOf(changes).map((check) => `With ${some(paths)} as at the base, \`${check.command}\` ${endOf(check)}.`),
    ...(lost > 0
      ? [
          lostNames.length > 0
            ? `${ran}${lostNames.length > lost ? ", among these" : ""}: ${some(lostNames)}.`
            : `${ran}.`,
        ]
      : []),
    ...(disabledAssertions.length > 0
      ? [`The task's code replaces these assertions: ${some(disabledAssertions)}.`]
      : []),
  ].join(" ");
}

export function describeInherited(check: Check): string {
  const isBlind = check.status !== "no-tests" && !check.tests?.failures.length;
  const blind = isBlind ? " It names no failed test, so a new failure in it would go unseen." : "";
  return `As at the base, \`${check.command}\` ${endOf(check)}.${blind}`;
}

/** Returns the sentence that names the tests which an excused check may not have run, or "" if there are none. */
export function formatUnreportedTests({ unreportedTests }: Evidence): string {
  if (!unreportedTests?.count) return "";
  const { count, names } = unreportedTests;
  return `${count === 1 ? "1 test" : `${count} tests`} did not run or reported no result: ${some(names)}.`;
}

export function describeFlake(check: Check): string {
  return `\`${check.command}\` ${endOf(check)}, and did better when it ran again on the same files.`;
}
