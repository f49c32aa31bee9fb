import { join } from "node:path";
import type { Purpose } from "../../shared/task.ts";
import { loadAgent } from "../agents/agents.ts";
import { PROJECT_FILE } from "../config/project.ts";
import { describeRun, neverStarted } from "../gate/runs.ts";
import { pinCommit } from "../git/pins.ts";
import { commandsAt } from "../project/commands.ts";
import { bringBack } from "../workspace/withheld.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { afterCut, type Ending, Parked, setupFailed, withoutFault } from "./endings.ts";
import type { Attempt } from "./ports.ts";
import { instructionsFor } from "./requests.ts";
import { saveTurn } from "./save.ts";
import { superviseTurn } from "./supervise.ts";
import { changesManifests, checkOut, type Work } from "./work.ts";

/**
 * Prepares the workspace, lets the agent work in it, and commits whatever is there when the turn ends.
 * Returns the attempt's ending if the turn was cut.
 */
export async function takeTurn(
  attempt: Attempt,
  work: Work,
  workspace: Workspace,
  purpose: Purpose,
): Promise<Ending | null> {
  const { task, config, journal, allowance, signal } = attempt;
  // A failure to load is thrown only once `ready` is over, since that must not outlive the hold on the workspace.
  const [agent] = await Promise.all([
    loadAgent(task.agent, config, attempt.paths).catch((error: Error) => error),
    ready(attempt, work, workspace),
  ]);
  if (agent instanceof Error) throw agent;
  const n = (await journal.task()).turns.length + 1;
  const checks = task.checks ?? (await commandsAt(work.project, work.line.base)).checks;
  const instructions = instructionsFor({ checks, protect: [PROJECT_FILE, ...work.project.config.protect] });

  signal.throwIfAborted();
  journal.enter("turn");
  await journal.startTurn({ n, purpose, line: work.line, workspace: workspace.name, threadFormat: agent.threadFormat });
  const { outage, silent, ...end } = await superviseTurn(attempt, work, workspace, { n, agent, instructions });
  await journal.endTurn(n, end);
  const toBlame = await allowance.report(task.agent, { ...end, outage, silent });
  await saveTurn(attempt, work.project.repository, workspace, n, end);
  if (end.outcome === "completed") return null;
  if (!signal.aborted && attempt.isDiskFull()) return { state: "queued" };
  const excused = !toBlame && !signal.aborted && (await allowance.obstacle(task.agent));
  return excused ? withoutFault(await journal.task(), excused) : afterCut(await journal.task(), config.resumes);
}

async function ready(attempt: Attempt, work: Work, workspace: Workspace): Promise<void> {
  const { task, journal, folder } = attempt;
  journal.enter("workspace");
  const resting = workspace.resting?.taskId === task.id && workspace.resting.commit === work.line.head;
  if (task.head === null) await pinCommit(work.project.repository, work.line.base);
  const failure = await checkOut(attempt, work, workspace, { resting });
  if (failure && (!changesManifests(work) || neverStarted(failure))) throw new Parked(setupFailed(task.id, failure));
  // The task's own change may be the cause, and then only the agent can mend it.
  if (failure) await journal.post("notice", `Set-up failed in your workspace. ${describeRun(failure)}`);
  await bringBack(join(folder, "withheld"), (await journal.task()).withheld, workspace.root);
}
