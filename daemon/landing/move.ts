import { type FastForwardResult, fastForwardBranch } from "../git/fast-forward.ts";
import { isAncestor, type Repository } from "../git/repository.ts";
import { openRepository } from "../project/project.ts";
import { parked } from "../runner/endings.ts";
import type { Parts } from "../runner/parts.ts";
import type { Move, TaskRecord } from "../store/tasks.ts";
import { groupsOf } from "./pile.ts";

/** A task and its part in one move of its target. */
export type Mover = TaskRecord & { landing: Move };

/**
 * Moves a target, and lands or undoes these tasks with it. The move is stored first: that holds off commands on them,
 * and tells the next daemon what to finish.
 */
export async function moveTarget(parts: Parts, repository: Repository, tasks: Mover[]): Promise<FastForwardResult> {
  const { store } = parts;
  const [first] = tasks;
  if (!first) return "moved";
  const { from, to } = first.landing;
  store.write(() => {
    for (const { id, landing } of tasks) store.tasks.update(id, { landing });
  });
  let arrived = false;
  try {
    const result = await fastForwardBranch(repository, { branch: first.target, from, to });
    // Git merges into whatever is checked out, and the person may have switched branches just then.
    arrived = await isAncestor(repository, to, `refs/heads/${first.target}`);
    return arrived ? "moved" : result === "moved" ? "overtaken" : result;
  } finally {
    conclude(parts, tasks, arrived);
  }
}

function conclude({ store, queue }: Parts, tasks: Mover[], arrived: boolean): void {
  store.write(() => {
    for (const task of tasks) {
      const { id, target } = task;
      const { parent, commit, caveats = [] } = task.landing;
      const [changes, name] = [commit !== parent, commit.slice(0, 7)];
      store.tasks.update(id, { landing: null });
      if (!arrived) continue;
      if (task.landed === null) {
        const text = changes ? `Landed on ${target} as ${name}.` : `Landed, with no change to ${target}.`;
        const brought = changes ? { base: parent, head: commit } : null;
        queue.markLanded(id, { landed: commit, brought, caveats: [...task.caveats, ...caveats] }, text);
      } else {
        store.tasks.update(id, { landed: null, landedAt: null, brought: null, undone: commit });
        const message = `You undid its landing${changes ? `, with commit ${name} on ${target}` : ""}. Its work is kept.`;
        queue.transition(queue.get(id), parked(id, "stopped", message, `xonectl feedback ${id} "…"`), {
          behind: task.behind + 1,
        });
      }
    }
  });
  queue.conditionsChanged();
}

/** Finishes the moves that an earlier daemon began. One that can no longer be made is forgotten. */
export async function finishMoves(parts: Parts): Promise<void> {
  for (const group of groupsOf(parts.store.tasks.beingLanded())) {
    const tasks = group.flatMap(({ landing, ...task }) => (landing ? { ...task, landing } : []));
    try {
      await moveTarget(parts, await openRepository(group[0]), tasks);
    } catch (error) {
      parts.log.error({ err: error }, "cannot finish a landing");
      conclude(parts, tasks, false);
    }
  }
}
