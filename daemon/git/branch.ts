import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { commitMessage, writeCommit } from "./commit.ts";
import { mergeCommits } from "./merge.ts";
import { type Repository, readRefs } from "./repository.ts";
import { git } from "./run.ts";

/** A task's work, as the store knows it. */
export interface Line {
  id: number;
  branch: string;
  target: string;
  base: string;
  head: string;
}

export interface BranchState {
  /** The person has the branch checked out. */
  inUse: boolean;
  /** The branch is not at the task's head. */
  behind: boolean;
  /** Files that both the person and a turn changed, in ways that do not merge. */
  conflicts: string[];
}

/** `xone/7-fix` keeps its private refs under `refs/xone/7-fix/`. */
export const privateRefs = (branch: string) => `refs/${branch}/`;

/** Makes `commit` reachable for good, so that the store may name it. */
export async function keep(repository: Repository, branch: string, name: string, commit: string): Promise<void> {
  await git(repository, ["update-ref", privateRefs(branch) + name, commit]);
}

/**
 * Brings the branch and the task's head together, and is safe to repeat after a crash at any step. The store's head
 * leads and the branch follows, unless the person has moved the branch since it was last published. Then their commit
 * becomes the head, through `adopt`. A branch that is checked out is never moved.
 */
export async function syncBranch(
  repository: Repository,
  line: Line,
  adopt: (moved: { base: string; head: string }) => Promise<void>,
): Promise<BranchState> {
  const branchRef = `refs/heads/${line.branch}`;
  const publishedRef = `${privateRefs(line.branch)}published`;
  const [refs, rebasing] = await Promise.all([
    readRefs(repository, [branchRef, publishedRef]),
    isBeingRebased(repository, branchRef),
  ]);
  const tip = refs.get(branchRef)?.id;
  const published = refs.get(publishedRef)?.id;
  const inUse = rebasing || (refs.get(branchRef)?.checkedOut ?? false);

  let { head } = line;
  if (tip !== undefined && tip !== head && tip !== published) {
    const joined = head === published ? { commit: tip } : await joinWork(repository, line, tip);
    if ("conflicts" in joined) return { inUse, behind: true, conflicts: joined.conflicts };
    if (joined.commit !== head) {
      head = joined.commit;
      await keep(repository, line.branch, `person-${head.slice(0, 12)}`, head);
      await adopt({ base: await baseOf(repository, line, head), head });
    }
  }

  const behind = inUse && tip !== head;
  const wanted = behind ? tip : head;
  const updates = [
    // Naming the old tip makes this fail rather than overwrite a commit that the person has just made.
    wanted === tip ? "" : tip ? `update ${branchRef} ${head} ${tip}\n` : `create ${branchRef} ${head}\n`,
    wanted === published ? "" : `update ${publishedRef} ${wanted}\n`,
  ].join("");
  if (updates) await git(repository, ["update-ref", "-m", `xone: task ${line.id}`, "--stdin"], { stdin: updates });
  return { inUse, behind, conflicts: [] };
}

/** One commit that holds both the task's head and the person's tip. */
async function joinWork(
  repository: Repository,
  { id, head }: Line,
  tip: string,
): Promise<{ commit: string } | { conflicts: string[] }> {
  const common = await mergeBase(repository, head, tip);
  if (common === head || common === tip) return { commit: common === head ? tip : head };
  const { tree, conflicts } = await mergeCommits(repository, head, tip);
  if (conflicts.length > 0) return { conflicts };
  const message = commitMessage("Merge the commits added to the branch during a turn", { Task: id });
  return { commit: await writeCommit(repository, { tree, parents: [tip, head], message }) };
}

/** The person may have rebased the branch, or merged the target into it. The target's own commits are not the task's. */
async function baseOf(repository: Repository, { target, base }: Line, head: string): Promise<string> {
  const targetRef = `refs/heads/${target}`;
  const targetTip = (await readRefs(repository, [targetRef])).get(targetRef)?.id ?? base;
  return (await mergeBase(repository, head, targetTip, base)) || base;
}

function mergeBase(repository: Repository, ...commits: string[]): Promise<string> {
  return git(repository, ["merge-base", ...commits], { accept: [1] });
}

/** A rebase detaches HEAD, so git does not list the branch as checked out, yet it fails if the branch moves. */
export async function isBeingRebased({ commonDir }: Repository, ref: string): Promise<boolean> {
  const linked = await readdir(join(commonDir, "worktrees")).catch(() => []);
  const gitDirs = [commonDir, ...linked.map((name) => join(commonDir, "worktrees", name))];
  const files = gitDirs.flatMap((dir) => ["rebase-merge", "rebase-apply"].map((kind) => join(dir, kind, "head-name")));
  const names = await Promise.all(files.map((file) => readFile(file, "utf8").catch(() => "")));
  return names.some((name) => name.trim() === ref);
}

/** Whether the person has the branch checked out, in any worktree. */
export async function isInUse(repository: Repository, branch: string): Promise<boolean> {
  const ref = `refs/heads/${branch}`;
  return (await readRefs(repository, [ref])).get(ref)?.checkedOut || isBeingRebased(repository, ref);
}
