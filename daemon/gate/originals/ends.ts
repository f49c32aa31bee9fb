import { MB } from "../../../shared/limits.ts";
import { readPatch } from "../../git/diff.ts";
import { readFiles } from "../../git/repository.ts";
import type { Run } from "../checks.ts";
import { having, isFileName, type TestResult } from "../results/result.ts";
import type { Subject } from "../subject.ts";
import { endingWith, runWithTexts } from "./append.ts";
import type { Survey } from "./survey.ts";

const MARK = "xone reached the end of";

const ADDS_AN_EXIT =
  /^\+.*(exit|(?<!\.)\bexec|\.execv|excepthook|\b(quit|abort|kill|trap|eval|getattr|__import__)\b|\bprocess\b(?!\.(env|argv|std|cwd))|global(This)?\[)/im;
const ENDS_ITSELF = /\bexit\b(?![ (]*[1-9])|\b(unittest|pytest)\.main\b|^\s*exec /m;

/** Returns the diff from the base to `commit` without documents and data, or null if it is too large to read. */
export async function readSourceDiff({ project, base }: Subject, commit: string): Promise<string | null> {
  const { patch, whole } = await readPatch(project.repository, base, commit, { maxBytes: 4 * MB, text: true });
  const files = patch.toString().split(/^diff --git /m);
  return whole ? files.filter((file) => !/^.*\.(md|markdown|rst|txt|json|ya?ml|lock)\n/.test(file)).join("") : null;
}

/** Looking for an early exit costs runs, so it needs a diff that may hold one. */
export function mayExit(sourceDiff: string | null): boolean {
  return sourceDiff === null || ADDS_AN_EXIT.test(sourceDiff);
}

/** The program, made to print a mark when it gets to its end; null if xone cannot. */
function marked(path: string, text: string, number: number): string | null {
  const mark = `"${MARK} ${number}."`;
  const printing = { js: `console.log(${mark})`, python: `print(${mark})`, shell: `echo ${mark}`, c: `puts(${mark})` };
  return ENDS_ITSELF.test(text) ? null : endingWith(path, text, printing);
}

/**
 * The test programs that pass without getting to their last line. A plain script of assertions
 * reports nothing, so only a line added at its end can tell.
 */
export async function cutShort(
  subject: Subject,
  { named: programs }: Survey,
  commit: string,
  { head, base }: { head: Run; base: Run },
): Promise<string[]> {
  const { repository } = subject.project;
  const named = [
    ...new Set([...(head.outcomes.some(({ report }) => !report) ? programs : []), ...wholes(head, "passed")]),
  ];
  if (named.length === 0) return [];

  const texts = new Map<string, string>();
  for (const [path, text] of await readFiles(repository, subject.base, named)) {
    const program = marked(path, text, named.indexOf(path));
    if (program) texts.set(path, program);
  }
  const unreached = async (onto: string) => {
    const run = await runWithTexts(subject, onto, texts);
    const output = run.outcomes.map(({ check }) => check.output).join("\n");
    return run.passed ? [...texts.keys()].filter((path) => !output.includes(`${MARK} ${named.indexOf(path)}.`)) : [];
  };
  const now = texts.size > 0 ? await unreached(commit) : [];
  const before = now.length > 0 && base.passed ? await unreached(subject.base) : [];
  // A Go package that did not build at the base, and now passes without a test.
  const packages = wholes(head, "passed").filter((name) => !isFileName(name) && wholes(base, "failed").includes(name));
  return [...now.filter((path) => !before.includes(path)), ...packages];
}

function wholes({ outcomes }: Run, status: TestResult["status"]): string[] {
  return outcomes.flatMap(({ report }) =>
    having(status, report?.results).flatMap(({ whole, name }) => (whole ? name : [])),
  );
}
