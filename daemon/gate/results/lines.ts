import type { Report, TestResult } from "./result.ts";

type Status = TestResult["status"];

/** More than any real suite, and few enough that a printed number cannot exhaust memory. */
const MOST_COUNTED = 200_000;

/** `go test -v`, also inside `go test -json`. A package's name follows its tests. */
export function readGo(output: string): Report | null {
  const text = output.replace(/^\{.*"Action":"output".*"Output":(".*")\}$/gm, (_, quoted) => unquote(quoted));
  const lines = /^ *--- (PASS|FAIL|SKIP): (\S+) \(|^(ok|FAIL|\?) *\t(\S+)(.*)/gm;
  const results: TestResult[] = [];
  let pending: TestResult[] = [];
  let seen = false;
  for (const [, word, name = "", ending, where = "", rest = ""] of text.matchAll(lines)) {
    if (word) {
      pending.push({ name, status: word === "PASS" ? "passed" : word === "FAIL" ? "failed" : "skipped" });
      continue;
    }
    seen = true;
    for (const test of pending) results.push({ ...test, name: `${where} > ${test.name}` });
    if (ending === "FAIL" && !pending.some(({ status }) => status === "failed")) {
      results.push({ name: where, status: "failed", whole: true });
    } else if (ending === "ok" && pending.length === 0 && !rest.includes("no tests to run")) {
      results.push({ name: where, status: "passed", whole: true });
    }
    pending = [];
  }
  return seen ? { results, isolated: false } : null;
}

function unquote(json: string): string {
  try {
    return JSON.parse(json);
  } catch {
    return "";
  }
}

export function readCargo(output: string): Report | null {
  if (!/^running \d+ tests?$/m.test(output)) return null;
  const results = [...output.matchAll(/^test (.+) \.\.\. (ok|FAILED|ignored)/gm)].map(
    ([, name = "", word]): TestResult => ({
      name: name.replace(/ \(line \d+\)/, ""),
      status: word === "ok" ? "passed" : word === "FAILED" ? "failed" : "skipped",
    }),
  );
  // With --quiet it names no test.
  return results.length === 0 && /^running [1-9]/m.test(output) ? null : { results, isolated: false };
}

/** How unittest, pytest, Cargo, Vitest, Jest and mocha name a failed test in their default output. */
const FAILURE_HEADINGS = [
  /^(?:FAIL|ERROR): (\w+ \(.*)$/gm,
  /^(?:FAILED|ERROR) (\S+?\.py\S*)/gm,
  /^---- (.+) stdout ----$/gm,
  /^ FAIL {2}(.+ > .+)$/gm,
  /^ {2}● (?!Console$)(.+)$/gm,
  /^ {2}\d+\) (.+\n(?: {7,}.+\n)*? {7,}.+):$/gm,
];

/** Returns the names of the failed tests in `output`, or `[]` unless it names exactly `count` of them. */
function listFailureNames(output: string, count: number): string[] {
  const lists = FAILURE_HEADINGS.map((pattern) =>
    Array.from(output.matchAll(pattern), ([, name = ""]) => name.replace(/\n */g, " ")),
  );
  // Jest repeats its failures in a summary.
  return [...lists, ...lists.map((names) => [...new Set(names)])].find(({ length }) => length === count) ?? [];
}

/** The totals of Jest, Vitest, pytest, mocha, Cargo and unittest, for a command that keeps their reports from xone. */
export function readTotals(output: string): Report | null {
  const totals = { passed: 0, failed: 0, skipped: 0 };
  const lines = output.match(
    /^ *Tests:? +\d.*|^test result: .*|^=* ?(\d+ \w+|no tests ran).* in [\d.]+s.*|^ +\d+ (passing|failing|pending)\b/gm,
  );
  for (const [, number, word = ""] of (lines ?? [])
    .join()
    .matchAll(/(\d+) (pass|fail|error|skip|pending|ignored|todo)/g)) {
    totals[word === "pass" ? "passed" : /fail|error/.test(word) ? "failed" : "skipped"] += Number(number);
  }
  const unittest = [...output.matchAll(/^Ran (\d+) tests? in .*\n\n(.*)/gm)];
  for (const [, ran, ending = ""] of unittest) {
    const sum = (words: RegExp) => [...ending.matchAll(words)].reduce((sum, [, number]) => sum + Number(number), 0);
    const [failed, skipped] = [
      sum(/(?<!expected )(?:failures|errors)=(\d+)/g),
      sum(/(?:skipped|expected failures)=(\d+)/g),
    ];
    totals.passed += Math.max(0, Number(ran) - failed - skipped);
    totals.failed += failed;
    totals.skipped += skipped;
  }
  if (!lines && unittest.length === 0) return null;
  const failureNames = listFailureNames(output, totals.failed);
  const results = (Object.entries(totals) as [Status, number][]).flatMap(([status, count]) =>
    Array.from({ length: Math.min(count, MOST_COUNTED) }, (_, index) => ({
      name: (status === "failed" && failureNames[index]) || "",
      status,
    })),
  );
  return { results, isolated: false };
}
