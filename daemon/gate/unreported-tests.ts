import { posix } from "node:path";
import type { Evidence } from "../../shared/evidence.ts";
import { breather } from "../files/breather.ts";
import { pathsOf } from "../git/diff.ts";
import { Outline } from "../git/outline.ts";
import { readFiles } from "../git/repository.ts";
import type { Run } from "./checks.ts";
import { isTest } from "./originals/paths.ts";
import { NAMED } from "./results/result.ts";
import type { Subject } from "./subject.ts";

const MAX_READ_FILES = 5000;

const SOURCE_FILE = /\.([cm]?[jt]sx?|py|rb|go|rs|java|kt|cs|php|c|cc|cpp|(ba)?sh|bats)$/;
const TEST_DATA = /(^|\/)(testdata|fixtures|__(fixtures|mocks|snapshots)__|node_modules|vendor)\//;
const TEST_FILE_NAME = /(^|[._-])(tests?|spec)[._-]|Tests?\.\w+$/;

/** Declarations with a literal name, in JavaScript, Python, Go and Rust. */
const TEST_DECLARATION =
  /(?<![\w.])(?:test|it)\(\s*(["'`])([^\\$#\n]+?)\1\s*,|^\s*(?:async )?def (test\w*)\(|^func (Test(?!Main\b)\w+)\(|#\[(?:\w+::)?test\]\s*(?:async )?fn (\w+)/gm;

/** What may follow a test's own name in a reported one: a subtest, an assertion or parameters. */
const NAME_END = /^(\n| > |[/[]| \()/;

/**
 * Returns the tests at the task's head for which `run` reports no result, those nearest to the diff first. A failing
 * check may stop early, as `pnpm -r test`, `lint && test` and `--bail` do, and an excuse must not cover the remainder.
 */
export async function findUnreportedTests(
  subject: Subject,
  run: Run,
): Promise<NonNullable<Evidence["unreportedTests"]>> {
  const { repository } = subject.project;
  const directories = subject.plan.packages.map(({ directory }) => (directory === "" ? "" : `${directory}/`));
  const isTestSource = (path: string) =>
    SOURCE_FILE.test(path) && !TEST_DATA.test(path) && (isTest(path) || path.endsWith(".rs"));
  const paths = (await Outline.read(repository, subject.head))
    .files()
    .filter((path) => directories.some((prefix) => path.startsWith(prefix) && isTestSource(path.slice(prefix.length))));
  const texts = await readFiles(repository, subject.head, paths.slice(0, MAX_READ_FILES));

  const results = run.outcomes
    .flatMap(({ report }) => report?.results ?? [])
    .filter(({ status }) => status !== "skipped");
  const reportedNames = results.map(({ name }) => `${name}\n`).join("");
  const consumeResult = createResultMatcher(reportedNames);
  const yieldToEventLoop = breather();
  const unreported: { path: string; names: string[]; count: number }[] = [];
  for (const [path, text] of texts) {
    const declared = Array.from(text.matchAll(TEST_DECLARATION), (match) => match.slice(2).find(Boolean) ?? "");
    const missing = declared.filter((name) => !consumeResult(name));
    const fileName = posix.basename(path);
    const isMentioned = () =>
      reportedNames.includes(fileName) || results.some(({ name }) => name && text.includes(name));
    const isWholeFileMissing =
      declared.length > 0 ? missing.length === declared.length : TEST_FILE_NAME.test(fileName) && !isMentioned();
    if (isWholeFileMissing) unreported.push({ path, names: [path], count: Math.max(1, missing.length) });
    else unreported.push({ path, names: missing.map((name) => `${path} > ${name}`), count: missing.length });
    await yieldToEventLoop();
  }

  const changedPaths = pathsOf(subject.files).slice(0, NAMED);
  const getProximity = (path: string) => Math.max(...changedPaths.map((changed) => countSharedSegments(path, changed)));
  unreported.sort((a, b) => getProximity(b.path) - getProximity(a.path));
  return {
    count: unreported.reduce((sum, { count }) => sum + count, 0),
    names: unreported.flatMap(({ names }) => names).slice(0, NAMED),
  };
}

/** Returns a function that finds a test's name in the lines of `reportedNames`. Each occurrence matches one test. */
function createResultMatcher(reportedNames: string): (name: string) => boolean {
  const offsets = new Map<string, number>();
  return (name) => {
    for (
      let start = reportedNames.indexOf(name, offsets.get(name));
      start >= 0;
      start = reportedNames.indexOf(name, start + 1)
    ) {
      const end = start + name.length;
      if (/\w/.test(reportedNames[start - 1] ?? "") || !NAME_END.test(reportedNames.slice(end, end + 3))) continue;
      offsets.set(name, end);
      return true;
    }
    return false;
  };
}

function countSharedSegments(a: string, b: string): number {
  const otherSegments = b.split("/");
  const index = a.split("/").findIndex((segment, index) => segment !== otherSegments[index]);
  return index < 0 ? otherSegments.length : index;
}
