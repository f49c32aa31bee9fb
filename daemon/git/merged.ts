import { changedFiles, pathsOf } from "./diff.ts";
import { treeOf } from "./facts.ts";
import { applyChange } from "./merge.ts";
import { isAncestor, type Repository } from "./repository.ts";
import { git } from "./run.ts";

/** A commit that brings a task's work touches all its files, so a few are enough to find it by. */
const PATHS = 50;

/** Where the target has since changed the same lines, this many of the first commits to those files are tried. */
const EARLIEST = 10;

/** The commit by which a task's change came to `tip`: through a merge, a squash, a rebase or a cherry-pick. */
export async function findMergedCommit(
  repository: Repository,
  task: { base: string; head: string; undone: string | null },
  tip: string,
): Promise<string | null> {
  const { base, head, undone } = task;
  const paths = tip === base ? [] : pathsOf(await changedFiles(repository, base, head)).slice(0, PATHS);
  if (paths.length === 0) return null;
  const range = [tip, `^${base}`, ...(undone ? [`^${undone}`] : [])];
  const literal = paths.map((path) => `:(literal)${path}`);
  const listing = await git(repository, [
    "rev-list",
    "--ignore-missing",
    "--reverse",
    "--topo-order",
    ...range,
    "--",
    ...literal,
  ]);
  if (listing === "") return null;
  const isUndone = undone !== null && (await isAncestor(repository, head, undone));
  if (!isUndone && (await isAncestor(repository, head, tip))) return head;

  const holds = async (commit: string) => {
    const { tree, conflicts } = await applyChange(repository, task, commit);
    return conflicts.length > 0 ? "unclear" : tree === (await treeOf(repository, commit));
  };
  const atTip = await holds(tip);
  if (!atTip) return null;
  const commits = listing.split("\n");
  for (const commit of commits.slice(0, EARLIEST)) if ((await holds(commit)) === true) return commit;
  return atTip === true ? (commits.at(-1) ?? tip) : null;
}
