import type { Check, Evidence } from "../../shared/evidence.ts";
import { formatDuration } from "../config/duration.ts";

/** Completes "The check …". */
export function endOf({ status, exitCode, durationMs, tests }: Check): string {
  if (status === "timed-out") return `timed out after ${formatDuration(Math.round(durationMs / 1000) * 1000)}`;
  if (status === "unrunnable") return "could not run";
  if (status === "no-tests") return "ran no test";
  if (status === "passed") return tests ? `passed (tests: ${tests.passed} passed, ${tests.skipped} skipped)` : "passed";
  const ending =
    exitCode === null ? "was killed" : exitCode === 0 ? "reported failed tests" : `failed with exit code ${exitCode}`;
  return tests?.failures.length ? `${ending} (failing: ${some(tests.failures, tests.failed)})` : ending;
}

/** For a person: the command, how it ended, and the line of its output that most likely says why. */
export function summariseRun(run: Check): string {
  const lines = run.output.split("\n").filter((line) => /\w/.test(line));
  const line =
    lines.findLast((line) => /not found|no such|denied|cannot|unable/i.test(line)) ??
    lines.find((line) => /error/i.test(line)) ??
    lines.at(-1);
  return `\`${run.command}\` ${endOf(run)}${line ? `: ${line.trim().slice(0, 300).replace(/\.$/, "")}` : ""}.`;
}

/** For an agent: with all the output that was kept. */
export function describeRun(run: Check): string {
  const output = run.output ? `The end of its output:\n\n${indented(run.output)}` : "It printed nothing.";
  return `\`${run.command}\` ${endOf(run)}. ${output}`;
}

/** The sandbox or the shell itself failed, which no task's change can cause. */
export const neverStarted = ({ status, exitCode }: Check) => status === "unrunnable" && exitCode === null;

export function areWeakened({ testChanges }: Evidence): boolean {
  const { broken = [], lost = 0, disabledAssertions = [] } = testChanges ?? {};
  return broken.length > 0 || lost > 0 || disabledAssertions.length > 0;
}

export const indented = (text: string) => text.replace(/^/gm, "    ");

/** The first of a list that has `total` items. */
export function some(items: string[], total = items.length): string {
  const shown = items.slice(0, 10);
  return shown.join(", ") + (total > shown.length ? ` and ${total - shown.length} more` : "");
}
