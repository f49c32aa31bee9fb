import { groupBy } from "../../shared/groups.ts";
import type { Estimate, Progress } from "../../shared/methods/preflight.ts";
import type { Result } from "../../shared/methods.ts";
import type { Finding } from "../../shared/status.ts";
import { agentFault } from "../agents/agents.ts";
import { judgeOf } from "../config/user.ts";
import { checkAgent } from "../doctor/agents.ts";
import { about, isFault } from "../doctor/finding.ts";
import { checkGit } from "../doctor/git.ts";
import { withHolds } from "../doctor/holds.ts";
import { checkConfig, checkKeys, checkSandbox } from "../doctor/settings.ts";
import type { Errand } from "../runner/lend.ts";
import type { Parts } from "../runner/parts.ts";
import type { Runner } from "../runner/runner.ts";
import { Durations } from "../store/durations.ts";
import type { TaskRecord } from "../store/tasks.ts";
import { askAbout } from "./ask.ts";
import { estimate } from "./estimate.ts";
import { checkDisk, checkNotices, checkPower, MAKE_ROOM } from "./machine.ts";
import { checkProject } from "./project.ts";
import { nameOf } from "./start.ts";
import { type Step, Steps } from "./steps.ts";
import { checkQueue, waitsOnceResumed } from "./waits.ts";

interface Options {
  trial: boolean;
  ask: boolean;
  waitMs: number;
  report(progress: Progress): void;
  signal: AbortSignal;
}

/** Checks all that the unfinished tasks need. The caller sees to it that none starts meanwhile. */
export async function runPreflight(
  parts: Parts & { runner: Runner },
  options: Options,
): Promise<Result<"queue.preflight">> {
  const { store, queue, config } = parts;
  const errand = { ...parts, signal: options.signal };
  const steps = new Steps(options.report);
  const unfinished = () => store.tasks.list(["running", "queued"]);
  const tasks = unfinished();

  const findings = await checkMachine(tasks, errand);
  // What depends on a fault is skipped, so that each fault is reported once.
  const canRun = !findings.some((each) => isFault(each) && ["git", "sandbox", "disk"].includes(each.subject));
  const checks = [
    ...agentSteps(tasks, errand, options.trial && canRun),
    ...(canRun ? projectSteps(tasks, errand, options.waitMs) : []),
  ];
  findings.push(...(await steps.run(checks, config.current.concurrency)).flat());
  if (!canRun) findings.push(about("projects").skipped("Not checked until the faults above are mended"));

  const works = ({ agent }: TaskRecord) => !findings.some((each) => isFault(each) && each.subject === `agent ${agent}`);
  const asked = options.ask && canRun ? await askAbout(unfinished().filter(works), errand, steps) : null;
  options.signal.throwIfAborted();
  const left = unfinished();
  return {
    findings: [...withHolds(findings, queue.holds()), ...(asked?.findings ?? []), ...checkQueue(left, errand)],
    estimate: estimateFor(left, errand),
    proposals: asked?.proposals ?? [],
    paused: store.projects.isQueuePaused(),
  };
}

async function checkMachine(tasks: TaskRecord[], { config, paths, queue, runner }: Errand): Promise<Finding[]> {
  const folders = [paths.state, ...new Set(tasks.map(({ root }) => root))];
  const disk = runner.disk.check() ? about("disk").fault(`${queue.diskFault}.`, MAKE_ROOM) : checkDisk(folders);
  const found = Promise.all([checkGit(), checkSandbox(config.current, paths), disk, checkPower()]);
  // If the person has just mended the sandbox, the queue should learn of it too.
  await queue.checkSandbox();
  // The last good files are in use, but a daemon that restarts at night would refuse these.
  return [
    ...[checkConfig(paths).finding, checkKeys(paths).finding].filter(isFault),
    ...(await found),
    ...checkNotices(config.current),
  ];
}

function agentSteps(tasks: TaskRecord[], { config: live, paths, signal }: Errand, trial: boolean): Step<Finding[]>[] {
  const config = live.current;
  const names = new Set(tasks.flatMap((task) => [task.agent, judgeOf(task, config) ?? task.agent]));
  return [...names].map((name) => ({
    label: `agent ${name}`,
    async run() {
      const agent = config.agents.get(name);
      if (agent) return [await checkAgent(name, agent, { config, paths }, trial, signal)];
      const missing = agentFault(name, config);
      return missing ? [about(`agent ${name}`).fault(missing.message, missing.next)] : [];
    },
  }));
}

/** Projects with a running task go last, since they may have to be waited for. */
function projectSteps(tasks: TaskRecord[], errand: Errand, waitMs: number): Step<Finding[]>[] {
  const busy = new Set(errand.queue.slots.values());
  const until = performance.now() + waitMs;
  return groupBy(tasks, ({ projectId }) => projectId)
    .sort(([a], [b]) => Number(busy.has(a.projectId)) - Number(busy.has(b.projectId)))
    .map((group) => {
      const label = nameOf(group[0]);
      return {
        label,
        run: (say) => checkProject(group, errand, until - performance.now(), (doing) => say(`${label}: ${doing}`)),
      };
    });
}

function estimateFor(tasks: TaskRecord[], parts: Parts): Estimate {
  const { concurrency, projects, agentWait } = parts.queue.conditions();
  const waitOf = waitsOnceResumed(parts);
  const now = Date.now();
  const jobs = tasks
    .filter((task) => !waitOf(task)?.needsPerson)
    .map((task) => ({
      ...task,
      readyAt: Math.max(now, ...[task.notBefore, agentWait(task)?.until].map((at) => (at ? Date.parse(at) : 0))),
      startedAt: task.state === "running" ? Date.parse(task.changedAt) : null,
    }));
  const parallelOf = (id: number) => projects.get(id)?.parallel ?? 1;
  const past = new Durations(parts.store).recent();
  return estimate(jobs, { now, concurrency, parallelOf, hours: parts.config.current.hours, past });
}
