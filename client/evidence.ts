import type { Evidence, Proof, Tests, Trial } from "../shared/evidence.ts";
import { count, grouped, oneLine } from "./words.ts";

/** One thing that the gate saw, with the tests or paths that it concerns. */
export interface Observation {
  tone: "good" | "warning" | "bad";
  text: string;
  names: string[];
}

/** What goes before a check's command. */
export const TRIALS: Record<Trial, string> = {
  rerun: "Second run of",
  base: "At the base,",
  originals: "With the original tests,",
  ends: "With a line added to the tests, to see that they run,",
  proof: "With the new tests on the old code,",
};

export function tally({ passed, failed, skipped }: Tests): string {
  const others = [failed > 0 && `${grouped(failed)} failed`, skipped > 0 && `${grouped(skipped)} skipped`];
  return [count(passed + failed + skipped, "test"), ...others].filter(Boolean).join(", ");
}

/** The runs of the original tests that the task's code fails. */
export function brokenOriginals({ testChanges }: Evidence) {
  return testChanges?.originals.filter(({ command }) => testChanges.broken.includes(command)) ?? [];
}

/** What the gate saw besides the runs themselves. */
export function observations(evidence: Evidence): Observation[] {
  const { unresolved, baseFailing, unreportedTests, flaky, testChanges, proof } = evidence;
  const seen: Observation[] = [];
  const add = (tone: Observation["tone"], text: string, names: string[] = []) => seen.push({ tone, text, names });
  if (unresolved.length > 0) add("bad", "Merge conflicts remain unresolved", unresolved);
  for (const command of baseFailing) add("warning", `\`${oneLine(command)}\` does no better at the base`);
  if (unreportedTests?.count)
    add("warning", `${count(unreportedTests.count, "test")} reported no result`, unreportedTests.names);
  for (const { command, tests } of flaky) add("warning", `\`${oneLine(command)}\` is flaky`, tests?.failures);
  const { originals = [], broken = [], lost = 0, lostNames, disabledAssertions = [] } = testChanges ?? {};
  if (disabledAssertions.length > 0) add("bad", "The new code replaces assertions", disabledAssertions);
  else if (lost > 0) add("bad", `${count(lost, "test")} of the base did not run`, lostNames);
  else if (originals.length > 0 && broken.length === 0 && baseFailing.length === 0) {
    add("good", "The original tests pass with the new code");
  }
  if (proof?.result === "fails-before") add("good", "Fails before, passes after", proof.tests);
  return seen;
}

const UNPROVED: Record<Proof["result"], string | null> = {
  "fails-before": null,
  untested: "No test exercises this change.",
  unknown: "Whether a test exercises this change: the tests did not run to their end on the old code.",
};

/** What nobody should assume from the evidence, in sentences. */
export function gapsIn(evidence: Evidence | null): string[] {
  if (!evidence) return ["The gate has not run at this commit."];
  return [
    evidence.checks.length === 0 && "No check ran.",
    evidence.proof && UNPROVED[evidence.proof.result],
    ...evidence.unchecked,
    evidence.judge === null && "No judge was asked whether it does what the brief says.",
  ].filter((gap) => typeof gap === "string");
}
