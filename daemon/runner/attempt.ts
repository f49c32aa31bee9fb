import { messageOf, Refusal } from "../../shared/errors.ts";
import { questionIn } from "../agents/question.ts";
import type { Failure } from "../gate/decide.ts";
import { afterRepairs, whyRepairsEnd } from "../gate/repairs.ts";
import { openProject, openRepository, type Project, verifyRepository } from "../project/project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { afterCrash, afterCut, asked, type Ending, heldByBranch, Parked, parked, stopped } from "./endings.ts";
import { runGate } from "./gating.ts";
import { moveOntoStart } from "./merge.ts";
import { type Attempt, Interruption } from "./ports.ts";
import { purposeOfNextTurn } from "./requests.ts";
import { salvage } from "./save.ts";
import { takeTurn } from "./turn.ts";
import { catchUp, readAhead, readWork, type Work, withHead } from "./work.ts";

/** One attempt: a turn if the agent has something to do, then the gate, and repairs while they remain. */
export async function runAttempt(attempt: Attempt): Promise<Ending> {
  const { task, journal, pool, signal } = attempt;
  const project = await openProject(task, signal);
  await journal.setParallel(project.config.parallel);
  await salvage(attempt, project.repository);
  if (task.behind > 0) {
    const branch = await catchUp(project.repository, journal);
    const held = heldByBranch(task, branch, true) ?? (await moveOntoStart(attempt, project, await journal.task()));
    if (held) return held;
  }
  const workspace = pool.acquire(task.projectId, "agent", task.workspace);
  try {
    return await deliver(attempt, project, workspace);
  } finally {
    pool.release(workspace);
  }
}

/** Each step follows from what is stored, so an attempt can take over from any point at which another ended. */
async function deliver(attempt: Attempt, project: Project, workspace: Workspace): Promise<Ending> {
  const { journal, config, signal } = attempt;
  const failures: Failure[] = [];
  for (;;) {
    let branch = await catchUp(project.repository, journal);
    let task = await journal.task();

    const purpose = purposeOfNextTurn(task, await journal.messages());
    let work: Work | undefined;
    if (purpose) {
      const held = heldByBranch(task, branch, true) ?? (await attempt.allowance.obstacle(task.agent));
      if (held) return held;
      work = await readWork(project, task, attempt.start);
      const cut = await takeTurn(attempt, work, workspace, purpose);
      if (!cut) readAhead(project, await journal.task(), signal);
      branch = await catchUp(project.repository, journal);
      task = await journal.task();
      if (cut) return cut;
      // Feedback came during the turn.
      if (purposeOfNextTurn(task, await journal.messages())) return { state: "queued" };
    }

    const held = heldByBranch(task, branch, false);
    if (held) return held;
    const question = questionIn(task.turns.at(-1)?.message ?? "");
    if (question) return asked(task.id, question);
    const failure = failures.at(-1);
    if (failure && task.evidence) {
      return { state: "parked", reason: afterRepairs(task, failure, failures, "The repair changed nothing.") };
    }

    signal.throwIfAborted();
    const decision = await runGate(
      attempt,
      await (work ? withHead(work, task) : readWork(project, task, attempt.start)),
    );
    if ("state" in decision) return decision;
    if ("caveats" in decision) return { state: "done", caveats: decision.caveats };
    if (attempt.isDiskFull()) return { state: "queued" };
    const end = whyRepairsEnd(decision, failures, config.repairs);
    if (end !== null) return { state: "parked", reason: afterRepairs(task, decision, failures, end) };
    failures.push(decision);
    await journal.post("findings", decision.findings);
  }
}

/** Finishes an attempt that an earlier daemon left, once its processes are gone. */
export async function recoverAttempt(attempt: Attempt): Promise<Ending> {
  const { journal, config } = attempt;
  const unsaved = await journal.unsavedTurn();
  const repository = await openRepository(attempt.task);
  await salvage(attempt, repository);
  await catchUp(repository, journal);
  const task = await journal.task();
  return unsaved && task.turns.at(-1)?.outcome === "cut"
    ? afterCut(task, config.resumes)
    : afterCrash(task, config.resumes);
}

/** Finishes an attempt whose end could not be written. That is not the task's fault, so it spends no resume. */
export async function finishStranded(attempt: Attempt): Promise<Ending> {
  const detail = "The store could not be written";
  const repository = await openRepository(attempt.task);
  await salvage(attempt, repository, { outcome: "cut", cause: "error", detail, message: "" });
  await catchUp(repository, attempt.journal);
  return { state: "queued" };
}

/** The ending of an attempt that threw. */
export async function explain(attempt: Attempt, error: unknown): Promise<Ending> {
  const task = await attempt.journal.task();
  if (error instanceof Parked) return { state: "parked", reason: error.reason };
  if (error instanceof Interruption) {
    if (error.why === "shutdown") return { state: "queued" };
    return error.why === "stop" ? stopped(task) : parked(task.id, "budget", `${error.message}. Its work is kept.`);
  }
  if (error instanceof Refusal && error.code === "config") return parked(task.id, "setup-failed", error.message);

  // Every git call fails once the project is gone, each in its own words.
  const missing = await verifyRepository(task).then(
    () => error,
    (gone: unknown) => gone,
  );
  if (missing instanceof Refusal && missing.code === "project-missing") {
    return parked(task.id, "project-missing", missing.message);
  }
  return parked(task.id, "internal", `${messageOf(error).replace(/\.$/, "")}.`);
}
