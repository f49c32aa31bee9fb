import type { EventBody } from "../../shared/events.ts";
import type { Evidence } from "../../shared/evidence.ts";
import { loadAgent } from "../agents/agents.ts";
import { judgeOf } from "../config/user.ts";
import { runChecks } from "../gate/checks.ts";
import { type Decision, decide, needsJudge } from "../gate/decide.ts";
import { gatherEvidence } from "../gate/evidence.ts";
import { askJudge, type Judged } from "../gate/judge.ts";
import { isInstruction } from "../gate/originals/paths.ts";
import { judgeRequest, PATCH_BYTES } from "../gate/request.ts";
import type { Subject } from "../gate/subject.ts";
import { pathsOf, readPatch } from "../git/diff.ts";
import { overlay } from "../git/overlay.ts";
import { type CheckPlan, resolveCheckPlan, resolveSetup } from "../project/commands.ts";
import type { TaskRecord } from "../store/tasks.ts";
import { prepare } from "../workspace/prepare.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Ending } from "./endings.ts";
import { Meter } from "./meter.ts";
import type { Attempt } from "./ports.ts";
import { listAttachments } from "./requests.ts";
import { changesManifests, getTaskRefs, siteOf, type Work } from "./work.ts";

/** Runs the gate on the task's head, in a workspace where no agent has written. It ends the attempt if the judge is held. */
export async function runGate(attempt: Attempt, work: Work): Promise<Decision | Ending> {
  const { journal, allowance, config, pool } = attempt;
  using held = new DisposableStack();
  const acquireWorkspace = (role: "check" | "base") =>
    held.adopt(pool.acquire(attempt.task.projectId, role), (workspace) => pool.release(workspace));
  const [workspace, baseWorkspace] = [acquireWorkspace("check"), acquireWorkspace("base")];
  const { project, line, files } = work;
  const task = await journal.task();
  const judge = judgeOf(task, config);
  const plan = await resolveCheckPlan(project, line, task.checks);

  const waivers = {
    allowTestChanges: task.allowTestChanges,
    allowBaseFailures: task.allowBaseFailures || project.config.allow_base_failures,
  };
  const run = createCheckRunner(attempt, work, plan, { workspace, baseWorkspace });
  const evidence = await gatherEvidence({
    ...line,
    ...waivers,
    project,
    files,
    plan,
    run,
    conflicted: task.conflicted,
    unmarkedConflicts: task.unmarkedConflicts,
  });
  await journal.saveEvidence(evidence);
  const waived = (task.checks ?? project.config.checks)?.length === 0;
  const facts = { ...waivers, task, judge, checksWaived: waived, changesManifests: changesManifests(work) };
  if (judge === null || !needsJudge({ ...facts, evidence })) return decide({ ...facts, evidence });

  const obstacle = await allowance.obstacle(judge);
  if (obstacle) return obstacle;
  const { outage, ...judged } = await hear(attempt, work, workspace, { task, evidence, judge });
  const detail = judged.judge.summary;
  const outcome = judged.verdict ? "completed" : "cut";
  const toBlame = await allowance.report(judge, { outcome, cause: null, detail, outage, silent: true });
  if (outage && !toBlame) return { state: "queued" };
  journal.emit({ type: "verdict", commit: line.head, verdict: judged.verdict, ...judged.judge });
  await journal.saveEvidence({ ...evidence, ...judged });
  return decide({ ...facts, evidence: { ...evidence, ...judged } });
}

/** Returns the function that runs the checks of `plan` on the task's head, its base or a variant of either. */
function createCheckRunner(
  attempt: Attempt,
  work: Work,
  plan: CheckPlan,
  workspaces: { workspace: Workspace; baseWorkspace: Workspace },
): Subject["run"] {
  const { journal, signal, config } = attempt;
  const { project, line } = work;
  return async (commit, { trial, limitMs, hasBaseCode = commit === line.base } = {}) => {
    const emit = (event: EventBody) => {
      if (event.type === "check-start") journal.enter(event.setup ? "setup" : "checks");
      journal.emit({ ...event, ...(trial && { trial }) });
    };
    const setup = await resolveSetup(project, commit, plan.packages);
    // With an installation of each, neither the head nor the base is installed twice.
    const workspace = hasBaseCode && setup !== null ? workspaces.baseWorkspace : workspaces.workspace;
    const decides = trial === undefined || trial === "originals";
    const order = {
      commit,
      setup,
      checks: trial ? plan.baseChecks : plan.checks,
      ...getTaskRefs(work),
      isVariant: trial !== undefined && trial !== "base",
      trustsFailure: !decides,
      reruns: decides,
      limitMs,
    };
    if (!trial) journal.enter("workspace");
    const site = siteOf(attempt, work, workspace);
    return runChecks({ project, workspace, site, config, cache: journal.runs, signal, emit }, order);
  };
}

async function hear(
  attempt: Attempt,
  work: Work,
  workspace: Workspace,
  { task, evidence, judge }: { task: TaskRecord; evidence: Evidence; judge: string },
): Promise<Judged> {
  const { journal, config, signal } = attempt;
  const { project, line, files } = work;
  journal.enter("judge");
  // The task must not be able to instruct its judge.
  const mix = { onto: line.head, from: line.base, choose: isInstruction };
  const commit = pathsOf(files).some(isInstruction) ? await overlay(project.repository, mix) : line.head;
  await prepare(workspace, { project, commit, ...getTaskRefs(work) }, signal);
  const feedback = (await journal.messages()).filter(({ kind }) => kind === "feedback").map(({ text }) => text);
  const diff = await readPatch(project.repository, line.base, line.head, { maxBytes: PATCH_BYTES });
  const text = judgeRequest({ task, feedback, evidence, files, diff, attachments: listAttachments(task.attachments) });
  const agent = await loadAgent(judge, config, attempt.paths);
  const site = siteOf(attempt, work, workspace);

  const meter = new Meter(attempt.allowance, judge);
  const judged = await askJudge(agent, {
    name: judge,
    commit: line.head,
    request: { text, attachments: task.attachments, carries: [] },
    limitMs: config.judge_timeout,
    site,
    signal,
    emit(event) {
      journal.emit(event);
      meter.see(event);
    },
  });
  await meter.close();
  signal.throwIfAborted();
  return judged.verdict
    ? judged
    : { ...judged, judge: { ...judged.judge, summary: attempt.scrub(judged.judge.summary) } };
}
