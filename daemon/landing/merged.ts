import { keep } from "../git/branch.ts";
import { findMergedCommit } from "../git/merged.ts";
import { git } from "../git/run.ts";
import { buildsOn } from "../queue/chains.ts";
import type { Parts } from "../runner/parts.ts";
import { type Candidate, isCurrent, type Pile } from "./pile.ts";

/** Marks as landed the tasks whose work the person has brought to the target, and returns the pile without them. */
export async function withoutMerged(parts: Parts, pile: Pile, isNews = (_: Candidate) => true): Promise<Pile> {
  const merged = new Set<number | null>();
  for (const task of pile.tasks.filter(isNews)) {
    const { repository } = pile.project;
    const landed = await findMergedCommit(
      repository,
      { ...task, base: await startOfWork(parts, pile, task) },
      pile.tip,
    );
    if (landed) await keep(repository, task.branch, `landing-${landed.slice(0, 12)}`, landed);
    if (!landed || !isCurrent(parts, task) || parts.store.tasks.link(task.id)?.landing) continue;
    const text = `Its work is in ${pile.target}, by commit ${landed.slice(0, 7)}.`;
    parts.queue.markLanded(task.id, { landed, brought: { base: task.base, head: task.head } }, text);
    merged.add(task.id);
  }
  if (merged.size > 0) parts.queue.conditionsChanged();
  const rest = pile.tasks.filter(({ id }) => !merged.has(id));
  return { ...pile, tasks: rest.map((task) => (merged.has(task.needs) ? { ...task, needs: null } : task)) };
}

/** A task that takes back some of its predecessor's work would seem to be merged while neither is, so both count. */
async function startOfWork({ store }: Parts, { project, tip }: Pile, task: Candidate): Promise<string> {
  const predecessor = store.tasks.link(task.needs);
  const restsOnIt = predecessor?.landed === null && buildsOn(task, predecessor);
  return (restsOnIt && (await git(project.repository, ["merge-base", task.base, tip], { accept: [1] }))) || task.base;
}
