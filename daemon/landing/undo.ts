import { Refusal } from "../../shared/errors.ts";
import { listed } from "../../shared/stack-words.ts";
import { summariseRun } from "../gate/runs.ts";
import { commitMessage, writeCommit } from "../git/commit.ts";
import { readCommitter } from "../git/committer.ts";
import { treeOf } from "../git/facts.ts";
import { revertChange } from "../git/merge.ts";
import { GitError } from "../git/run.ts";
import { requireAtRest } from "../queue/transitions.ts";
import { withBench } from "../runner/lend.ts";
import { commitDrafts } from "./commits.ts";
import type { Draft } from "./drafts.ts";
import { Examiner } from "./examiner.ts";
import { type Job, sentenceOf } from "./job.ts";
import { moveTarget } from "./move.ts";
import { openPile, type Pile } from "./pile.ts";

/** Reverts what a task's landing brought, and returns the new commit; null if the target needs none. */
export async function undoLanding(job: Job, id: number, noCheck = false): Promise<string | null> {
  const task = job.queue.get(id);
  const { landed, brought, target, title } = task;
  requireAtRest(task);
  if (landed === null) throw new Refusal("illegal-state", `Task ${id} has not landed.`, `xonectl show ${id}`);
  const refuse = (cause: string, next = `xonectl undo ${id}`) => new Refusal("land-failed", cause, next);
  const pile = await openPile(job, [task]);
  const { tip } = pile;
  const { repository } = pile.project;

  const { tree, conflicts } = await revertChange(repository, brought ?? { base: tip, head: tip }, tip);
  if (conflicts.length > 0) {
    const cause = `Later commits on ${target} conflict with undoing task ${id}, in ${listed(conflicts)}.`;
    throw new Refusal("conflict", cause, `Undo those first, or revert it yourself: git revert ${landed.slice(0, 12)}`);
  }
  const message = commitMessage(`Revert "${title}"\n\nThis reverts commit ${landed}.`, { Undo: id });
  const isSame = tree === (await treeOf(repository, tip));
  const draft = {
    tree,
    message,
    commit: isSame ? tip : await writeCommit(repository, { tree, parents: [tip], message }),
  };
  const doubt = noCheck ? null : await doubtAbout(job, pile, draft);
  if (doubt) {
    const cause = sentenceOf(job, task.root, `Task ${id} is not undone. ${doubt}`);
    throw refuse(cause, `To undo it all the same: xonectl undo ${id} --no-check`);
  }
  try {
    // The task may have been discarded, and even removed, during the checks.
    const step = { ...draft, task: job.queue.get(id) };
    const movers = await commitDrafts(job, pile, await readCommitter(repository), [step]);
    const moved = await moveTarget(job, repository, movers);
    if (moved === "overtaken") throw refuse(`${target} moved meanwhile, so nothing was undone.`);
    if (moved === "moved") return isSame ? null : job.queue.get(id).undone;
    const cause = `Undoing task ${id} would overwrite what you have not committed on ${target}: ${listed(moved)}.`;
    throw refuse(cause, `Commit or move those files, and then: xonectl undo ${id}`);
  } catch (error) {
    throw error instanceof GitError ? refuse(sentenceOf(job, task.root, error)) : error;
  }
}

/** What the project's checks have against the revert. The task's own are left out: they ask for its work. */
async function doubtAbout(job: Job, pile: Pile, draft: Draft): Promise<string | null> {
  const steps = pile.tasks.map((task) => ({ ...draft, task: { ...task, checks: null, evidence: null } }));
  try {
    const { failure } = await withBench(job, pile, (bench) =>
      new Examiner(job, bench, pile).examine(steps, "the revert"),
    );
    return failure && `${pile.target} would fail without it: ${summariseRun(failure)}`;
  } catch (error) {
    job.signal.throwIfAborted();
    return `The revert cannot be checked: ${sentenceOf(job, pile.project.repository.root, error)}`;
  }
}
