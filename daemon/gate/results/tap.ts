import { Parser, type Result } from "tap-parser";
import { breather } from "../../files/breather.ts";
import { inside, isFileName, type Report, type TestResult } from "./result.ts";

const FRAME = /^(TAP version \d+|1\.\.\d+( *#.*)?)$/gm;
const CHUNK = 32_768;

/** The innermost tests of all the TAP in `output`; null if it holds none. */
export async function readTap(output: string): Promise<Report | null> {
  if (output.search(FRAME) < 0 && !/^(not )?ok \d+\b/m.test(output)) return null;
  // A check may run several programs, each with its own plan and numbers. And `go test` starts lines with "ok" too.
  const stream = output
    .replace(FRAME, "#")
    .replace(/^((?:not )?ok) \d+\b/gm, "$1")
    .replace(/^ok +\t.*/gm, "#");
  const isolated = /^# duration_ms /m.test(output);
  const results: TestResult[] = [];
  const parser = new Parser();
  collect(parser, results, isolated);
  const breathe = breather();
  for (let start = 0; start < stream.length; start += CHUNK) {
    parser.write(stream.slice(start, start + CHUNK));
    await breathe();
  }
  parser.end();
  return { results, isolated };
}

function collect(parser: Parser, results: TestResult[], isNode: boolean): void {
  let inner: TestResult[] = [];
  // tape names a test in a comment, and reports its assertions.
  let heading = "";
  parser.on("comment", (line: string) => {
    if (/^# (?!Subtest|tests |pass |fail |ok$)\S/.test(line.trim()) && !isNode) heading = line.trim().slice(2);
  });
  parser.on("child", (child: Parser) => collect(child, inner, isNode));
  parser.on("assert", ({ ok, name, skip, todo, diag }: Result) => {
    const status = skip || todo ? "skipped" : ok ? "passed" : "failed";
    const title = [heading, name].filter(Boolean).join(" > ");
    const isEmptySuite = inner.length === 0 && diag?.type === "suite" && status === "passed";
    const file = isNode && status === "failed" ? /^(.+):\d+:\d+$/.exec(String(diag?.location))?.[1] : undefined;
    const outer: TestResult = {
      name: title,
      status,
      ...(isNode && isFileName(name) && { whole: true }),
      ...(file && { file }),
    };
    if (!isEmptySuite) for (const test of inside(outer, inner)) results.push(test);
    inner = [];
  });
}
