import { commitMessage, writeCommit } from "../git/commit.ts";
import { treeOf } from "../git/facts.ts";
import { applyChange, listUnresolvedFiles } from "../git/merge.ts";
import type { Repository } from "../git/repository.ts";
import type { Candidate } from "./pile.ts";
import type { Objection, Step } from "./solve.ts";

/** A private commit of one task's change. It is the commit below it if the change adds nothing to that. */
export type Draft = Omit<Step<Candidate>, "task">;

export type Drafter = (task: Candidate, onto: string) => Promise<Draft | Objection>;

export function drafterOf(repository: Repository): Drafter {
  return async (task, onto) => {
    // The gate refuses markers, but the person may have accepted the task without it.
    const marked = await listUnresolvedFiles(repository, task);
    if (marked.length > 0) return { status: "conflict", files: marked, with: [] };
    const below = await treeOf(repository, onto);
    const { tree, conflicts } = await applyChange(repository, task, onto);
    if (conflicts.length > 0) return { status: "conflict", files: conflicts, with: [] };
    const message = commitMessage(task.title, { Task: task.id });
    const commit = tree === below ? onto : await writeCommit(repository, { tree, parents: [onto], message });
    return { commit, tree, message };
  };
}

/** Drafts each change once for each commit below it. */
export function remembering(draft: Drafter): Drafter {
  const known = new Map<string, Draft | Objection>();
  return async (task, onto) => {
    const key = `${task.id} ${task.base} ${task.head} ${onto}`;
    const result = known.get(key) ?? (await draft(task, onto));
    known.set(key, result);
    return result;
  };
}
