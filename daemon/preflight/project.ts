import { once } from "node:events";
import type { EventBody } from "../../shared/events.ts";
import { groupBy } from "../../shared/groups.ts";
import type { Finding } from "../../shared/status.ts";
import { secretsOf } from "../agents/agents.ts";
import { about } from "../doctor/finding.ts";
import { checkIdentity } from "../doctor/project.ts";
import { findCachedRun, type Run, runChecks } from "../gate/checks.ts";
import { withDeadline } from "../process/deadline.ts";
import { commandsAt } from "../project/commands.ts";
import { type Errand, inWorkspace, withBench } from "../runner/lend.ts";
import { runCacheOf } from "../runner/runs.ts";
import type { TaskGroup } from "../store/tasks.ts";
import { computeEnvironmentKey } from "../workspace/inputs.ts";
import { prepare } from "../workspace/prepare.ts";
import { judgeBase, setupFault } from "./base.ts";
import { checkSigning } from "./signing.ts";
import { baseOf, named, nameOf, openStart, type Start, scrubbed } from "./start.ts";

type Say = (doing: string) => void;

/** Sets one project up and runs its checks where its tasks start, which leaves a workspace of each kind warm. */
export async function checkProject(tasks: TaskGroup, errand: Errand, waitMs: number, say: Say): Promise<Finding[]> {
  const [first] = tasks;
  const { thrown } = about(nameOf(first));
  const findings: Finding[] = [];
  const starts = new Map<string, { start: Start; tasks: TaskGroup }>();
  const caught = (error: unknown) => {
    errand.signal.throwIfAborted();
    findings.push(thrown(error, "xonectl preflight"));
  };
  for (const group of groupBy(tasks, (task) => [task.root, task.target, baseOf(task, errand)])) {
    await openStart(group[0], errand).then((start) => {
      if (!starts.get(start.commit)?.tasks.push(...group)) starts.set(start.commit, { start, tasks: group });
    }, caught);
  }
  const [any] = starts.values();
  if (!any) return findings.slice(0, 1);

  const inTheWay = await waitForRoom(any.start, first.projectId, errand, waitMs, (ids) => say(`waiting for ${ids}`));
  for (const { start, tasks } of starts.values()) {
    await checkStart(start, tasks, errand, inTheWay, say).then((found) => findings.push(...found), caught);
  }
  say("commit signing");
  const { project } = any.start;
  const nameless = await checkIdentity(project, nameOf(first));
  // Without an identity the trial commit would fail too, and blame the signer.
  if (nameless.length > 0) return [...findings, ...nameless];
  return [...findings, ...(await checkSigning(project, nameOf(first), { signal: errand.signal }))];
}

/** Returns the tasks that still fill the project's `parallel` when the time is up; null if there is room. */
async function waitForRoom({ project }: Start, projectId: number, errand: Errand, limitMs: number, say: Say) {
  const { store, queue, runner } = errand;
  // A landing holds a slot under the negative of its task's id, and tells of its end only by `conditions`.
  const running = () => [...queue.slots].flatMap(([id, its]) => (its === projectId ? { id: Math.abs(id) } : []));
  const isFull = () => running().length >= project.config.parallel;
  await withDeadline({ limitMs, parent: errand.signal }, async (signal) => {
    while (isFull() && !signal.aborted) {
      say(named(running()));
      const attempts = running().filter(({ id }) => queue.slots.has(id));
      const changed = once(store, "conditions", { signal }).catch(() => {});
      await Promise.race([changed, ...attempts.map(({ id }) => runner.ended(id))]);
    }
  });
  errand.signal.throwIfAborted();
  return isFull() ? named(running()) : null;
}

async function checkStart(start: Start, tasks: TaskGroup, errand: Errand, inTheWay: string | null, say: Say) {
  const { project, commit, branch, refs } = start;
  const { signal } = errand;
  const [{ projectId }] = tasks;
  const subject = nameOf(tasks[0]);
  const { setup, checks } = await commandsAt(project, commit);
  const config = errand.config.current;
  const cache = runCacheOf(errand.store, projectId, secretsOf(config));
  const emit = (event: EventBody) => void (event.type === "check-start" && say(event.command));
  const clean = (finding: Finding) => ({ ...finding, message: scrubbed(finding.message, errand) });

  if (!inTheWay && tasks.some(({ head }) => head === null)) {
    const failure = await inWorkspace(errand, { projectId, project, kind: "agent" }, async (workspace, site) => {
      const environmentKey = await computeEnvironmentKey(project, config);
      const setupOptions = setup === null ? null : { command: setup, environmentKey, site, emit };
      return prepare(workspace, { project, commit, branch, refs, setup: setupOptions }, signal);
    });
    if (failure) return [clean(setupFault(subject, failure, tasks))];
  }

  const findings: Finding[] = [];
  for (const group of groupBy(tasks, (task) => task.checks)) {
    const order = { commit, branch, refs, setup, checks: group[0].checks ?? checks, reruns: true };
    const run: Run | null = inTheWay
      ? await findCachedRun({ project, config, cache }, order)
      : await withBench(errand, { projectId, project }, (bench) => runChecks({ ...bench, emit }, order));
    if (run) findings.push(...judgeBase(subject, start, run, group).map(clean));
    else {
      const message = `Not checked for ${named(group)}: parallel is ${project.config.parallel}, and it is taken by ${inTheWay}.`;
      const next = "Wait longer with --wait, or next time pause the queue before you add tasks.";
      findings.push(about(subject).warning(message, next));
    }
  }
  return findings;
}
