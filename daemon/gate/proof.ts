import type { Proof } from "../../shared/evidence.ts";
import { isManifest } from "../config/detect.ts";
import { pathsOf } from "../git/diff.ts";
import { overlay } from "../git/overlay.ts";
import type { Run } from "./checks.ts";
import { listFixedFailures } from "./compare.ts";
import { isTest } from "./originals/paths.ts";
import type { Survey } from "./originals/survey.ts";
import { isPass, namesOf } from "./results/result.ts";
import type { Subject } from "./subject.ts";

const LEAST_MS = 30_000;

/** Runs the task's tests against the old code. Null if there is no other change for them to prove. */
export async function prove(
  subject: Subject,
  { restored }: Survey,
  head: Run,
  base: Run | null,
): Promise<Proof | null> {
  const paths = pathsOf(subject.files);
  if (paths.every((path) => restored.has(path))) return null;
  // New tests may need new dependencies.
  const choose = (path: string) => restored.has(path) || isTest(path) || isManifest(path);
  const mix = { onto: subject.base, from: subject.head, choose };
  // It only informs, and a test of a slow path may take hours on the old code.
  const limitMs = Math.max(LEAST_MS, ...head.outcomes.map(({ check }) => 5 * check.durationMs));
  const before = paths.some(isTest)
    ? await subject.run(await overlay(subject.project.repository, mix), { trial: "proof", limitMs, hasBaseCode: true })
    : base;
  if (!before) return { result: "untested", tests: [] };
  if (before.setupFailure || before.outcomes.some(({ check }) => ["unrunnable", "timed-out"].includes(check.status))) {
    return { result: "unknown", tests: [] };
  }

  const mended = before.outcomes.flatMap((outcome, index) => {
    const after = head.outcomes[index];
    if (!after) return [];
    const tests = listFixedFailures(outcome, after);
    const failsWithoutNames = !isPass(outcome) && !outcome.check.tests?.failures.length;
    return tests.length > 0 || (isPass(after) && failsWithoutNames) ? [tests] : [];
  });
  return { result: mended.length > 0 ? "fails-before" : "untested", tests: namesOf(mended.flat()) };
}
