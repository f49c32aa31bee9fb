import { rm } from "node:fs/promises";
import { keep } from "../git/branch.ts";
import { commitMessage, writeCommit } from "../git/commit.ts";
import { clearRefDebris, dropLostRefs, isIntact } from "../git/damage.ts";
import { treeOf } from "../git/facts.ts";
import type { Repository } from "../git/repository.ts";
import type { Attempt } from "./ports.ts";

/**
 * Makes a task's git state fit to build on. Everything is synced before the store names it, but some drives only
 * claim to sync. If the head is damaged, the newest point of the timeline that is whole takes its place.
 */
export async function mend({ journal, pool }: Attempt, repository: Repository): Promise<void> {
  const { id, branch, base, head, workspace } = await journal.task();
  if (base === null || head === null) return;
  await clearRefDebris(repository, branch, head);
  const unsaved = await journal.unsavedTurn();
  const points = await journal.points();
  // A damaged checkpoint would pass its objects on to the commit of its turn.
  const checkpoint = unsaved && points.findLast(({ name }) => name.startsWith(`${unsaved.n}.`));
  const checkpointIsWhole = !checkpoint || (await isIntact(repository, checkpoint.commit, head));
  const headIsWhole = await isIntact(repository, head, base);
  if (headIsWhole && checkpointIsWhole) return;

  const lost: string[] = [];
  let whole = { name: "0", commit: base };
  for (const point of points.toReversed()) {
    if (await isIntact(repository, point.commit, base)) {
      whole = point;
      break;
    }
    lost.push(point.commit);
  }
  await dropLostRefs(repository, branch, lost);
  if (workspace) {
    // Its index names the lost objects.
    pool.named(workspace).resting = null;
    if (unsaved) await rm(pool.named(workspace).checkout(repository).index, { force: true });
  }
  if (headIsWhole) return;

  const summary = `The head was damaged, so the task fell back to point ${whole.name}`;
  const tree = await treeOf(repository, whole.commit);
  const commit = await writeCommit(repository, {
    tree,
    parents: [whole.commit],
    message: commitMessage(summary, { Task: id }),
  });
  await keep(repository, branch, `fallback-${commit.slice(0, 12)}`, commit);
  await journal.fallBack(commit, summary);
}
