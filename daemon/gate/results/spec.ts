import { having, inside, isFileName, type Report, type TestResult } from "./result.ts";

/** `▶` opens a suite or a test with subtests, and its result follows theirs. A name may run over several lines. */
const LINE = /^( *)(?:▶ .*|([✔✖﹣⚠]) (.*(?:\n(?! *[✔✖﹣⚠▶ℹ] ).*){0,10}?) \([\d.]+ms\)( # .*)?)$/gm;

/** The failures are listed again at the end, up to where npm announces its next script. */
const RECAP = /^✖ failing tests:$[\s\S]*?(?=^> |(?![\s\S]))/gm;

const FAILURE_LOCATION = /^test at (.+):\d+:\d+\n✖ (.*) \([\d.]+ms\)$/gm;

/** The innermost tests in the output of node:test's default reporter; null if it holds none. */
export function readSpec(output: string): Report | null {
  const totals = [...output.matchAll(/^ℹ pass (\d+)$/gm)];
  if (totals.length === 0) return null;
  const locationsByName = Map.groupBy(output.matchAll(FAILURE_LOCATION), ([, , name]) => name);
  const results: TestResult[] = [];
  const open: { indent: string; start: number }[] = [];
  for (const [, indent = "", mark, name = "", note] of output.replace(RECAP, "").matchAll(LINE)) {
    if (!mark) {
      open.push({ indent, start: results.length });
      continue;
    }
    const status = note || mark === "﹣" ? "skipped" : mark === "✖" ? "failed" : "passed";
    const inner = open.at(-1)?.indent === indent ? results.splice(open.pop()?.start ?? 0) : [];
    const failsItself = status === "failed" && having("failed", inner).length === 0;
    const file = failsItself ? locationsByName.get(name)?.shift()?.[1] : undefined;
    const outer: TestResult = { name, status, ...(isFileName(name) && { whole: true }), ...(file && { file }) };
    for (const test of inside(outer, inner)) results.push(test);
  }

  // An empty suite looks like a test that passed, and only the total shows that there is one. Suites lie outermost.
  const passed = having("passed", results).toSorted((a, b) => depthOf(a) - depthOf(b));
  const surplus = totals.reduce((left, [, count]) => left - Number(count), passed.length);
  const empty = new Set(passed.slice(0, Math.max(0, surplus)));
  return { results: results.filter((test) => !empty.has(test)), isolated: true };
}

const depthOf = ({ name }: TestResult) => name.split(" > ").length;
