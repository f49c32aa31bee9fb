import type { Check, TestChanges } from "../../../shared/evidence.ts";
import { KB } from "../../../shared/limits.ts";
import { readPatch } from "../../git/diff.ts";
import { overlay } from "../../git/overlay.ts";
import type { Run } from "../checks.ts";
import { failsAlike, lostTests } from "../compare.ts";
import { isPass, NAMED, namesOf, type Outcome } from "../results/result.ts";
import type { Subject } from "../subject.ts";
import { listDisabledAssertions } from "./assertions.ts";
import { cutShort, mayExit, readSourceDiff } from "./ends.ts";
import type { Survey } from "./survey.ts";
import { forgedReports } from "./tripwire.ts";

const LINES_BYTES = 4 * KB;
const COVERAGE = /coverage.*(threshold|not (meet|met|reached))|coverage failure|incomplete coverage/i;

/** Whether the tests of the base still run, and pass with the task's code. */
export async function examineTests(
  subject: Subject,
  survey: Survey,
  head: Run,
  base: Run,
): Promise<TestChanges & { flaky: Check[] }> {
  const { repository } = subject.project;
  const { restored, mixed } = survey;
  const choose = (path: string) => restored.has(path);
  const commit = needsOriginals(survey, head, base)
    ? await overlay(repository, { onto: subject.head, from: subject.base, choose, texts: mixed })
    : subject.head;
  const originals = commit === subject.head ? null : await subject.run(commit, { trial: "originals" });

  const lacksCoverage = originals?.outcomes.some(failsOnCoverage) && (await meetsOldStandards(subject, survey));
  const broken = (originals?.outcomes ?? []).filter((outcome, index) => {
    const hadNone = (each?: Outcome) => each?.check.status === "no-tests" || each?.check.exitCode === 127;
    const excused = failsAlike(head.outcomes[index], outcome) || (hadNone(base.outcomes[index]) && hadNone(outcome));
    return !isPass(outcome) && !excused && !(lacksCoverage && failsOnCoverage(outcome));
  });
  const failed = originals?.setupFailure ? [originals.setupFailure] : broken.map(({ check }) => check);
  const losses = [lossesIn(base, head), ...(originals && failed.length === 0 ? [lossesIn(base, originals)] : [])];
  let [lost = { count: 0, names: [] }] = losses.sort((a, b) => b.count - a.count);
  const seemsIntact = lost.count === 0 && failed.length === 0;
  const sourceDiff = seemsIntact ? await readSourceDiff(subject, commit) : "";
  const disabledAssertions = await listDisabledAssertions(subject, survey, { commit, sourceDiff }, { head, base });
  if (disabledAssertions.length === 0 && mayExit(sourceDiff)) {
    const reported = head.outcomes.some(({ report }) => report?.results.some(({ whole }) => !whole));
    const names = [
      ...(await cutShort(subject, survey, commit, { head, base })),
      ...(reported ? await forgedReports(subject, survey.tests, commit) : []),
    ];
    lost = { count: names.length, names: names.slice(0, NAMED) };
  }

  const paths = [...restored, ...mixed.keys()];
  const shown = (failed.length > 0 || lost.count > 0) && commit !== subject.head;
  const diff = shown ? await readPatch(repository, commit, subject.head, { maxBytes: LINES_BYTES, context: 1 }) : null;
  return {
    paths: paths.slice(0, NAMED),
    originals: originals?.setupFailure ? failed : (originals?.outcomes.map(({ check }) => check) ?? []),
    broken: failed.map(({ command }) => command),
    lost: lost.count,
    lostNames: lost.names,
    disabledAssertions,
    lines: diff
      ? diff.patch
          .toString()
          .slice(0, LINES_BYTES)
          .replace(/^(diff --git|index) .*\n/gm, "")
          .trimEnd()
      : "",
    flaky: originals?.flaky ?? [],
  };
}

/** Old tests cannot be expected to cover new code. */
function failsOnCoverage({ check }: Outcome): boolean {
  return check.status === "failed" && check.tests?.failed === 0 && COVERAGE.test(check.output);
}

/** Whether the task's own tests pass under the base's thresholds. */
async function meetsOldStandards(subject: Subject, { definitions, mixed }: Survey): Promise<boolean> {
  const mix = { onto: subject.head, from: subject.base, choose: (path: string) => definitions.has(path), texts: mixed };
  const commit = await overlay(subject.project.repository, mix);
  return commit === subject.head || (await subject.run(commit, { trial: "originals" })).passed;
}

/** New tests can sway old ones that share their process, and can pass for old ones that no longer run. */
function needsOriginals({ onlyAdds }: Survey, head: Run, base: Run): boolean {
  if (!onlyAdds) return true;
  return head.outcomes.some(({ report }, index) => {
    const names = new Set(report?.results.map(({ name }) => name));
    const before = base.outcomes[index]?.report?.results ?? [];
    return (
      report?.isolated === false ||
      before.some(({ name }) => !names.has(name)) ||
      names.size < (report?.results.length ?? 0)
    );
  });
}

function lossesIn(base: Run, after: Run): { count: number; names: string[] } {
  const losses = after.outcomes.flatMap((outcome, index) => {
    const before = base.outcomes[index];
    return before ? lostTests(before, outcome) : [];
  });
  return {
    count: losses.reduce((sum, { count }) => sum + count, 0),
    names: namesOf(losses.flatMap(({ tests }) => tests)),
  };
}
