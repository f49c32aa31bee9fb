import { join } from "node:path";
import { messageOf } from "../../shared/errors.ts";
import { groupBy } from "../../shared/groups.ts";
import type { Proposal } from "../../shared/methods/preflight.ts";
import type { Finding } from "../../shared/status.ts";
import { loadAgent, secretsOf } from "../agents/agents.ts";
import { askOnce } from "../agents/once.ts";
import { formatDuration } from "../config/duration.ts";
import { about } from "../doctor/finding.ts";
import { holdOn } from "../queue/holds.ts";
import { allowanceOf } from "../runner/allowance.ts";
import { type Errand, inWorkspace } from "../runner/lend.ts";
import { Meter } from "../runner/meter.ts";
import type { Allowance } from "../runner/ports.ts";
import { redactAll } from "../runner/redact.ts";
import type { TaskGroup, TaskRecord } from "../store/tasks.ts";
import { prepare } from "../workspace/prepare.ts";
import { ASK_INSTRUCTIONS, readAnswer, requestFor } from "./request.ts";
import { baseOf, named, nameOf, openStart, scrubbed } from "./start.ts";
import type { Steps } from "./steps.ts";

/** One reading of a project serves this many tasks. More would not fit in one answer. */
const AT_A_READING = 8;
const LIMIT_MS = 10 * 60_000;

interface Asked {
  proposals: Proposal[];
  findings: Finding[];
}

const { skipped, warning } = about("questions");

/** Has each task's agent read its project and propose a brief. A task that was refined before is left alone. */
export async function askAbout(tasks: TaskRecord[], errand: Errand, steps: Steps): Promise<Asked> {
  const hasBegun = ({ state, head }: TaskRecord) => state === "running" || head !== null;
  const fresh = tasks.filter((task) => !hasBegun(task) && task.originalBrief === null);
  const readings = groupBy(fresh, (task) => [task.projectId, task.target, baseOf(task, errand), task.agent]).flatMap(
    (group) => groupBy(group, (task) => Math.floor(group.indexOf(task) / AT_A_READING)),
  );
  const answers = await steps.run(
    readings.map((group) => ({
      label: `${nameOf(group[0])}: reading for ${named(group)}`,
      run: () => askFor(group, errand),
    })),
    errand.config.current.concurrency,
  );
  const begun = tasks.filter(hasBegun);
  const late = begun.length > 0 ? [skipped(`It is too late to ask about ${named(begun)}.`)] : [];
  return {
    proposals: answers.flatMap(({ proposals }) => proposals),
    findings: [...late, ...answers.flatMap(({ findings }) => findings)],
  };
}

async function askFor(tasks: TaskGroup, errand: Errand): Promise<Asked> {
  const answer = await read(tasks, errand).then(readAnswer, (error) => ({ problem: messageOf(error) }));
  errand.signal.throwIfAborted();
  const given = "tasks" in answer ? redactAll(answer.tasks, secretsOf(errand.config.current)) : [];
  const proposals = tasks.flatMap(({ id, title, project, brief: original }) => {
    const its = given.find((each) => each.id === id);
    return its ? { title, project, original, ...its } : [];
  });
  const missed = tasks.filter(({ id }) => !proposals.some((each) => each.id === id));
  const why = "problem" in answer ? scrubbed(answer.problem, errand) : "Its answer left that out.";
  const message = `The agent proposed nothing for ${named(missed)}. ${why}`;
  return { proposals, findings: missed.length > 0 ? [warning(message, "xonectl preflight --ask")] : [] };
}

/** Returns the agent's last message. */
async function read(tasks: TaskGroup, errand: Errand): Promise<string> {
  const { queue, config, paths } = errand;
  const [{ agent: name, projectId }] = tasks;
  const hold = holdOn(name, queue.weather());
  if (hold) throw new Error(hold.message);
  const { project, commit, branch, refs } = await openStart(tasks[0], errand);
  const readable = tasks.map((task) => join(queue.folderOf(task), "attachments"));

  return inWorkspace(errand, { projectId, project, kind: "agent", readable }, async (workspace, site) => {
    await prepare(workspace, { project, commit, branch, refs }, errand.signal);
    const agent = await loadAgent(name, config.current, paths);
    const allowance = sharedBy(tasks, errand);
    const spent = new AbortController();
    const meter = new Meter(allowance, name, (why) => spent.abort(why), await allowance.timeLeft(name));
    const result = await askOnce(agent, {
      role: "judge",
      site: { ...site, writable: false, env: { ...site.env, XONE_ROLE: "preflight" } },
      instructions: ASK_INSTRUCTIONS,
      request: requestFor(tasks),
      limitMs: LIMIT_MS,
      signal: AbortSignal.any([errand.signal, spent.signal]),
      emit: (event) => meter.see(event),
    });
    await meter.close();
    if (result?.outcome === "completed") return result.message;
    const why = result?.detail ?? spent.signal.reason ?? `It gave no answer within ${formatDuration(LIMIT_MS)}`;
    throw new Error(why.replace(/\.?$/, "."));
  });
}

/** Charges each task an equal share, and the day the whole. */
function sharedBy(tasks: TaskGroup, errand: Errand): Allowance {
  const of = ({ id }: TaskRecord) => allowanceOf(errand, errand.runner.holds, id);
  return {
    ...of(tasks[0]),
    async charge(agent, { ms, tokens, usd, usdIsPartial }) {
      const charges = tasks.map((task, index) => {
        const share = (whole?: number | null) =>
          whole == null ? undefined : Math.floor((whole + index) / tasks.length);
        return of(task).charge(agent, {
          ms: share(ms),
          tokens: share(tokens),
          usd: usd && usd / tasks.length,
          usdIsPartial,
        });
      });
      return (await Promise.all(charges)).find((overrun) => overrun !== null) ?? null;
    },
  };
}
