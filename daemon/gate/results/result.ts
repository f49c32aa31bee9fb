import type { Check, Tests } from "../../../shared/evidence.ts";

export interface TestResult {
  /** Empty if the runner gave only a count. */
  name: string;
  status: "passed" | "failed" | "skipped";
  /** It stands for a whole file or package, in which the runner saw no test. */
  whole?: boolean;
  /** The file that declares it, where the runner reports that apart from its name. */
  file?: string;
}

/** What the test runners of one check reported. */
export interface Report {
  results: TestResult[];
  /** Each test file ran on its own, so a new one cannot sway the others. */
  isolated: boolean;
}

/** One check, with each test's result if a runner reported them. */
export interface Outcome {
  check: Check;
  report: Report | null;
  /** The functions of `node:assert` that a process of the check had replaced when it exited. */
  replacedAssertions: string[];
}

export const isPass = ({ check }: Outcome): boolean => check.status === "passed";

/** How many names of tests or files evidence holds in one list. */
export const NAMED = 20;

export const namesOf = (results: TestResult[]) =>
  [...new Set(results.map(({ name }) => name.slice(0, 200)))].filter(Boolean).slice(0, NAMED);

export const having = (status: TestResult["status"], results: TestResult[] = []) =>
  results.filter((result) => result.status === status);

export function countOf({ results }: Report): Tests {
  const failed = having("failed", results);
  const [passed, skipped] = [having("passed", results).length, having("skipped", results).length];
  return { passed, failed: failed.length, skipped, failures: namesOf(failed) };
}

/** `node --test` reports a file in which no test began as one test with the file's name. */
export const isFileName = (name: string) => /^(\/.*|\S+)\.[cm]?[jt]sx?$/.test(name);

/** The results of a test or suite that held `inner`. It counts itself if it held nothing, or failed though they did not. */
export function inside(outer: TestResult, inner: TestResult[]): TestResult[] {
  const held = inner.map(({ name, status, file }) => ({
    ...(file && { file }),
    name: `${outer.name} > ${name}`,
    status: outer.status === "skipped" ? outer.status : status,
  }));
  const failsAlone = outer.status === "failed" && having("failed", inner).length === 0;
  return inner.length === 0 || failsAlone ? [...held, outer] : held;
}
