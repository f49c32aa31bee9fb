import type { Evidence } from "../../shared/evidence.ts";
import { pathsOf, sizeOf } from "../git/diff.ts";
import { listUnresolvedFiles } from "../git/merge.ts";
import type { Run } from "./checks.ts";
import { failsAlike } from "./compare.ts";
import { examineTests } from "./originals/integrity.ts";
import { surveyTests } from "./originals/survey.ts";
import { prove } from "./proof.ts";
import { listProtectedChanges } from "./protected-paths.ts";
import { isPass } from "./results/result.ts";
import { areWeakened } from "./runs.ts";
import type { Subject } from "./subject.ts";
import { findUnreportedTests } from "./unreported-tests.ts";

/** Observes all that code can about a commit. Each step runs only if its answer can still matter. */
export async function gatherEvidence(subject: Subject): Promise<Evidence> {
  const { project, files } = subject;
  const paths = pathsOf(files);
  const evidence: Evidence = {
    commit: subject.head,
    base: subject.base,
    changes: sizeOf(files),
    protectedPaths: await listProtectedChanges(project, subject.base, subject.head),
    unresolved: await listUnresolvedFiles(project.repository, subject),
    setupFailure: null,
    checks: [],
    flaky: [],
    baseChecks: [],
    baseFailing: [],
    testChanges: null,
    proof: null,
    unchecked: [],
    verdict: null,
    judge: null,
  };
  if (files.length === 0 || subject.plan.checks.length === 0 || evidence.unresolved.length > 0) return evidence;

  const [head, survey] = await Promise.all([subject.run(subject.head), surveyTests(project, { ...subject, paths })]);
  Object.assign(evidence, { setupFailure: head.setupFailure, checks: checksOf(head), flaky: head.flaky });
  if (head.setupFailure || evidence.checks.some(({ status }) => status === "unrunnable")) return evidence;

  const hasTests = survey.hasTests || head.outcomes.some(({ report }) => report);
  const base = hasTests || !head.passed ? await subject.run(subject.base, { trial: "base" }) : null;
  if (base) {
    const inherited = head.outcomes.filter((outcome, index) => failsAlike(base.outcomes[index], outcome));
    evidence.baseChecks = checksOf(base);
    evidence.baseFailing = inherited.map(({ check }) => check.command);
    const open = head.outcomes.filter(
      (outcome) => !isPass(outcome) && !(subject.allowBaseFailures && inherited.includes(outcome)),
    );
    // Where no test ran, the comparison says which did before.
    if (open.some((outcome) => outcome.check.status !== "no-tests" || inherited.includes(outcome))) return evidence;

    const { flaky, ...testChanges } = await examineTests(subject, survey, head, base);
    Object.assign(evidence, { testChanges, flaky: [...head.flaky, ...flaky] });
    if (open.length > 0) return evidence;
    if (inherited.length > 0) evidence.unreportedTests = await findUnreportedTests(subject, head);
  }
  evidence.unchecked = blindSpots(head, base);
  const isRefused = evidence.protectedPaths.length > 0 || (areWeakened(evidence) && !subject.allowTestChanges);
  return isRefused ? evidence : { ...evidence, proof: await prove(subject, survey, head, base) };
}

const checksOf = ({ outcomes }: Run) => outcomes.map(({ check }) => check);

function blindSpots(head: Run, base: Run | null): string[] {
  const silent = head.outcomes.filter(({ report }) => !report).map(({ check }) => `\`${check.command}\``);
  const baseIsUnknown = base && (base.setupFailure || checksOf(base).some(({ status }) => status === "unrunnable"));
  return [
    silent.length > 0 && `Which tests ran in ${silent.join(", ")}: no test runner reported.`,
    baseIsUnknown && "Whether every test of the base still runs: the checks could not run there.",
  ].filter((sentence) => typeof sentence === "string");
}
