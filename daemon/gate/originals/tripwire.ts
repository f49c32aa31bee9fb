import { readFiles } from "../../git/repository.ts";
import type { Run } from "../checks.ts";
import { having, isPass } from "../results/result.ts";
import type { Subject } from "../subject.ts";
import { endingWith, runWithTexts } from "./append.ts";

const MOST_FILES = 500;

const SOURCE = /\.([cm]?[jt]sx?|py|rb|(ba)?sh|c|cc|cpp|go)$/;
const FAILING = { js: 'throw new Error("xone")', python: "1 / 0", shell: "exit 1", c: "return 1" };

function madeToFail(path: string, text: string, number: number): string | null {
  const isGoTest = path.endsWith("_test.go") && text.includes("*testing.T");
  return isGoTest ? `${text}\nfunc TestXone${number}(t *testing.T) { t.Fail() }\n` : endingWith(path, text, FAILING);
}

/**
 * The checks and Go packages that pass even though every test file is made to fail. A source can print a runner's
 * report and exit, and then nothing else tells its tests from ones that ran.
 */
export async function forgedReports(subject: Subject, tests: string[], commit: string): Promise<string[]> {
  const { repository } = subject.project;
  const paths = tests.filter((path) => SOURCE.test(path) && !path.includes("\n")).slice(0, MOST_FILES);
  const texts = new Map<string, string>();
  for (const [path, text] of await readFiles(repository, subject.base, paths)) {
    const program = madeToFail(path, text, texts.size);
    if (program) texts.set(path, program);
  }
  const survivors = async (onto: string) => survivorsOf(await runWithTexts(subject, onto, texts));
  const now = texts.size > 0 ? await survivors(commit) : [];
  // Those files may be none that the check runs.
  const before = now.length > 0 ? await survivors(subject.base) : [];
  return now.filter((name) => !before.includes(name));
}

function survivorsOf({ outcomes }: Run): string[] {
  return outcomes.flatMap((outcome) => {
    const { report, check } = outcome;
    if (!report) return [];
    const packages = (status: "passed" | "failed") =>
      new Set(having(status, report.results).map(({ name }) => name.replace(/ > .*/, "")));
    const failed = packages("failed");
    const isGo = report.results.some(({ name }) => name.includes(" > TestXone"));
    if (isGo) return [...packages("passed")].filter((name) => !failed.has(name));
    return isPass(outcome) ? [`all of \`${check.command}\``] : [];
  });
}
