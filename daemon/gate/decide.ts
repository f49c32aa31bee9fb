import type { Evidence } from "../../shared/evidence.ts";
import type { Caveat, Reason, Task } from "../../shared/task.ts";
import { describeWithheld, formatUnmergedWork } from "../workspace/withheld.ts";
import {
  checkFaults,
  describeFlake,
  describeInherited,
  describeTestChanges,
  type Fault,
  formatUnreportedTests,
  type Waivers,
} from "./faults.ts";
import { areWeakened, describeRun, neverStarted, some, summariseRun } from "./runs.ts";

export interface Facts extends Waivers {
  task: Pick<Task, "id" | "turns" | "withheld" | "unmergedWork"> & { unmarkedConflicts: { path: string }[] };
  evidence: Evidence;
  /** Null if the task has no judge. */
  judge: string | null;
  /** The person chose to have no checks. */
  checksWaived: boolean;
  changesManifests: boolean;
}

export interface Failure {
  reason: Reason;
  commit: string;
  /** At least one check ran on the commit. */
  checked: boolean;
  /** What the agent is told for a repair; empty if it is not the agent's to mend. */
  findings: string;
}

export type Decision = { caveats: Caveat[] } | Failure;

export const UNMARKED_CONFLICT_HELP = `A conflict in a binary, deleted or renamed file has no markers; \`git status\` lists it. \
Change or delete the file, or keep it as it is with \`git add\`.`;

/** The only way to done. */
export function decide(facts: Facts): Decision {
  const observed = observedFaults(facts);
  const faults = observed.length > 0 ? observed : judgeFaults(facts);
  const [first] = faults;
  if (!first) return { caveats: caveatsOf(facts) };
  const message = faults.map((fault) => fault.message).join("\n");
  const repairable = faults.every((fault) => fault.findings);
  const findings = [
    `xone did not accept the work at commit ${facts.evidence.commit.slice(0, 12)}.`,
    ...faults.map((fault) => fault.findings),
  ];
  return {
    reason: { code: first.code, message, next: `xonectl ${first.next}` },
    commit: facts.evidence.commit,
    checked: facts.evidence.checks.length > 0,
    findings: repairable ? findings.join("\n\n") : "",
  };
}

/** The judge is asked only once everything that code can check holds. */
export function needsJudge(facts: Facts): boolean {
  return observedFaults(facts).length === 0;
}

function observedFaults(facts: Facts): Fault[] {
  const { task, evidence } = facts;
  if (evidence.changes.files === 0) return noChangeFaults(facts);
  const [retry, feedback] = [`retry ${task.id}`, `feedback ${task.id} "…"`];
  const faults: Fault[] = [];

  if (evidence.protectedPaths.length > 0) {
    const paths = some(evidence.protectedPaths);
    const findings = `These paths are protected: ${paths}. Put them back as they were at ${evidence.base}.`;
    faults.push({ code: "protected-path", message: `It changes protected paths: ${paths}.`, findings, next: feedback });
  }
  if (evidence.unresolved.length > 0) {
    const unmarked = evidence.unresolved.filter((path) => task.unmarkedConflicts.some((each) => each.path === path));
    const marked = evidence.unresolved.filter((path) => !unmarked.includes(path));
    const message = [
      marked.length > 0 && `Conflict markers remain in ${some(marked)}.`,
      unmarked.length > 0 && `Conflicts without markers are unresolved in ${some(unmarked)}.`,
    ]
      .filter(Boolean)
      .join(" ");
    const findings = `${message} Resolve them, and leave no marker. ${UNMARKED_CONFLICT_HELP}`;
    faults.push({ code: "conflict", message, findings, next: feedback });
  } else if (evidence.setupFailure) {
    const message = `The set-up ${summariseRun(evidence.setupFailure)}`;
    const findings =
      facts.changesManifests && !neverStarted(evidence.setupFailure)
        ? `Set-up fails. ${describeRun(evidence.setupFailure)}`
        : undefined;
    faults.push({ code: "setup-failed", message, findings, next: retry });
  } else if (evidence.checks.length === 0 && !facts.checksWaived) {
    const message = "The project no longer has a check. Set `checks` in xone.toml.";
    faults.push({ code: "check-unrunnable", message, next: retry });
  }
  return [...faults, ...checkFaults(task.id, evidence, facts)];
}

function noChangeFaults({ task, judge }: Facts): Fault[] {
  const intents = [...new Set(task.turns.flatMap((turn) => turn.intents))];
  const causes = [
    intents.length > 0 && `The agent tried to write ${some(intents)}.`,
    task.turns.some(({ commit }) => commit !== null) && "What it had changed was undone.",
    task.withheld.length > 0 && `Withheld from the commit: ${some(describeWithheld(task.withheld))}.`,
    task.unmergedWork.length > 0 && `Not in its files: ${some(formatUnmergedWork(task.unmergedWork))}.`,
    judge === null && "There is no judge to say that no change was needed.",
  ].filter(Boolean);
  const message = `Git shows no change. ${causes.join(" ")}`;
  return causes.length > 0 ? [{ code: "no-changes", message, next: `feedback ${task.id} "…"` }] : [];
}

function judgeFaults({ task, judge, evidence: { verdict, judge: judgement } }: Facts): Fault[] {
  if (judge === null || verdict === "pass") return [];
  const said = [judgement?.summary, ...(judgement?.findings ?? []).map((finding) => `- ${finding}`)]
    .filter(Boolean)
    .join("\n");
  if (verdict === "fail") {
    const findings = `The judge, who read the task and the diff, rejects it: ${said}`;
    return [
      { code: "judge-rejected", message: `The judge rejected it: ${said}`, findings, next: `feedback ${task.id} "…"` },
    ];
  }
  const opening = verdict === "unsure" ? "The judge is unsure" : "The judge gave no verdict";
  const message = `${opening}: ${said}\nEverything else holds, so a retry asks only the judge.`;
  return [{ code: "judge-inconclusive", message, next: `retry ${task.id}` }];
}

function caveatsOf({ task, evidence, judge }: Facts): Caveat[] {
  const caveats: Caveat[] = [];
  if (evidence.changes.files === 0)
    caveats.push({ code: "no-changes", message: "It changed nothing, so no check ran." });
  else if (evidence.checks.length === 0) caveats.push({ code: "no-checks", message: "No check ran." });
  if (evidence.testChanges && areWeakened(evidence)) {
    caveats.push({ code: "tests-changed", message: describeTestChanges(evidence.testChanges) });
  }
  const inherited = evidence.checks.filter(({ command }) => evidence.baseFailing.includes(command));
  if (inherited.length > 0) {
    const message = [...inherited.map(describeInherited), formatUnreportedTests(evidence)].join(" ").trim();
    caveats.push({ code: "base-failing", message });
  }
  if (evidence.flaky.length > 0) caveats.push({ code: "flaky", message: evidence.flaky.map(describeFlake).join(" ") });
  if (judge === null) caveats.push({ code: "no-judge", message: "No judge read the diff." });
  return [...caveats, ...withheldCaveats(task)];
}

export function withheldCaveats({ withheld, unmergedWork }: Pick<Task, "withheld" | "unmergedWork">): Caveat[] {
  const sentences = [
    withheld.length > 0 && `Kept beside the task, in no commit: ${some(describeWithheld(withheld))}.`,
    unmergedWork.length > 0 && `Stored, but not on the task's branch: ${some(formatUnmergedWork(unmergedWork))}.`,
  ].filter(Boolean);
  return sentences.length > 0 ? [{ code: "files-withheld", message: sentences.join(" ") }] : [];
}
