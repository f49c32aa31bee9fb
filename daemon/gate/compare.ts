import { OUTPUT_LENGTH } from "../process/shell.ts";
import { having, isPass, type Outcome, type TestResult } from "./results/result.ts";

/** Those of `results` that have no namesake among `others`. Each of those matches once. */
function without(results: TestResult[], others: TestResult[]): TestResult[] {
  const left = new Map<string, number>();
  for (const { name } of others) left.set(name, (left.get(name) ?? 0) + 1);
  return results.filter(({ name }) => {
    const count = left.get(name) ?? 0;
    left.set(name, count - 1);
    return count <= 0;
  });
}

const failures = (outcome?: Outcome) => having("failed", outcome?.report?.results);

const groupByName = (outcome?: Outcome) => Map.groupBy(outcome?.report?.results ?? [], ({ name }) => name);

/**
 * Returns the failures of `after` that cannot be shown to be failures of `before`. Many runners name no file, so tests
 * with one name are told apart by their order, and by the file of a failure where that is known.
 */
export function listNewFailures(before: Outcome | undefined, after: Outcome): TestResult[] {
  const earlierByName = groupByName(before);
  return [...groupByName(after)].flatMap(([name, results]) => {
    const earlier = earlierByName.get(name) ?? [];
    if (name === "") return without(having("failed", results), having("failed", earlier));
    const unmatched = new Set(having("failed", earlier));
    return results.filter(({ status, file }, index) => {
      if (status !== "failed") return false;
      const match =
        earlier.length === results.length
          ? earlier[index]
          : unmatched.values().find((other) => file && other.file === file);
      return !(match && match.file === file && unmatched.delete(match));
    });
  });
}

/** Returns the failures of `before` that ran and passed in `after`. One that no longer runs is not among them. */
export function listFixedFailures(before: Outcome, after: Outcome): TestResult[] {
  const laterByName = groupByName(after);
  return listNewFailures(after, before).filter(({ name, whole }) =>
    whole ? having("passed", after.report?.results).length > 0 : having("passed", laterByName.get(name)).length > 0,
  );
}

/** Returns whether `after` still fails some tests of `before`, and passes all the others that `before` ran. */
export function hasFewerFailures(before: Outcome, after: Outcome): boolean {
  const [earlierCount, laterCount] = [failures(before).length, failures(after).length];
  return (
    laterCount > 0 && laterCount < earlierCount && failsAlike(before, after) && lostTests(before, after).count === 0
  );
}

/** Whether `after` fails, and in no way that `before` does not. */
export function failsAlike(before: Outcome | undefined, after: Outcome): boolean {
  if (!before || isPass(after) || before.check.status !== after.check.status) return false;
  // If tests failed before and none does now, then something else fails.
  return listNewFailures(before, after).length === 0 && failures(before).length > 0 === failures(after).length > 0;
}

/** A program that is no known test runner may still say what passed. */
function resultsOf({ check, report }: Outcome, known: boolean): TestResult[] {
  if (known) return report?.results ?? [];
  const lines = check.output
    .split("\n")
    .filter((line) => /(?<![\w./-])(ok|pass(ed)?|success(ful)?)(?![\w/-])|✓|✔/i.test(line));
  return lines.map((line) => ({ name: line.trim(), status: "passed" }));
}

/**
 * The tests that ran `before` and do not run `after`. One that is gone counts as renamed while a new name can stand for
 * it. One that is skipped never does, and a file that merely exited stands for no test.
 */
export function lostTests(before: Outcome, after: Outcome): { count: number; tests: TestResult[] } {
  const known = before.report !== null;
  // Lines may have dropped off the start of a long output.
  const isLong = after.check.output.length > OUTPUT_LENGTH * 0.9;
  if (!known && (!isPass(before) || after.report || isLong)) return { count: 0, tests: [] };
  const [old, now] = [resultsOf(before, known), resultsOf(after, known)];
  const ran = (results: TestResult[]) => results.filter(({ status }) => status !== "skipped");
  const absent = without(ran(old), ran(now));
  const gone = without(absent, without(having("skipped", now), having("skipped", old)));
  const skipped = without(absent, gone);

  const fresh = without(ran(now), ran(old));
  const named = (results: TestResult[]) => results.filter(({ whole }) => !whole).length;
  const shortfall = Math.max(0, named(gone) - named(fresh), gone.length - fresh.length);
  return { count: skipped.length + shortfall, tests: shortfall > 0 ? absent : skipped };
}
