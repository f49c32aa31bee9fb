import { mkdir, mkdtempDisposable, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { LRUCache } from "lru-cache";
import { writeCommit } from "./commit.ts";
import { readGitConfig } from "./config.ts";
import { changedFiles, pathsOf } from "./diff.ts";
import { listMergeDriverOverrides } from "./drivers.ts";
import { treeOf } from "./facts.ts";
import { Outline } from "./outline.ts";
import { isAncestor, type Repository, readFiles } from "./repository.ts";
import { git, records, runGit } from "./run.ts";

export interface Merge {
  /** Contains conflict markers for the conflicts that git can mark. */
  tree: string;
  conflicts: string[];
  /** The unmerged index entries, each as `MODE ID STAGE\tPATH`. */
  unmergedEntries: string[];
}

/** A conflict that left no markers: in a binary file, a rename, a deletion or a submodule. */
export interface UnmarkedConflict {
  path: string;
  /** The merge commit. The conflict is unresolved while `path` is as that commit left it. */
  commit: string;
  /** Its lines of `Merge.unmergedEntries`. */
  unmergedEntries: string[];
}

/** The change from `base` to `head`. */
interface CommitRange {
  base: string;
  head: string;
}

const getEntryPath = (entry: string): string => entry.slice(entry.indexOf("\t") + 1);

const attributeFilesByTree = new LRUCache<string, Map<string, string>>({ max: 256 });

/** Returns the text of each `.gitattributes` in `commit`, by path. */
async function readAttributeFiles(repository: Repository, commit: string): Promise<Map<string, string>> {
  const tree = await treeOf(repository, commit);
  const files =
    attributeFilesByTree.get(tree) ??
    (await readFiles(repository, commit, (await Outline.read(repository, commit)).attributeFiles));
  attributeFilesByTree.set(tree, files);
  return files;
}

/** Merges `theirs` into `ours` as `git merge` does in a checkout of `ours`, without a working tree. */
export async function mergeCommits(repository: Repository, ours: string, theirs: string): Promise<Merge> {
  // `merge-tree` reads `.gitattributes` only from its working directory.
  await using directory = await mkdtempDisposable(join(tmpdir(), "xone-merge-"));
  for (const [path, text] of await readAttributeFiles(repository, ours)) {
    await mkdir(dirname(join(directory.path, path)), { recursive: true });
    await writeFile(join(directory.path, path), text);
  }
  const context = {
    ...repository,
    tree: directory.path,
    env: { ...repository.env, GIT_WORK_TREE: directory.path },
    config: listMergeDriverOverrides(await readGitConfig(repository), repository.root),
  };
  const args = ["merge-tree", "--write-tree", "--allow-unrelated-histories", "--no-messages", "-z", ours, theirs];
  const { code, stdout } = await runGit(context, args, { accept: [1] });
  const [tree = "", ...unmergedEntries] = records(stdout.toString());
  const paths = [...new Set(unmergedEntries.map(getEntryPath))];
  // Some conflicts, such as a directory renamed two ways, belong to no file.
  return { tree, unmergedEntries, conflicts: code !== 0 && paths.length === 0 ? ["a renamed directory"] : paths };
}

/**
 * Applies the change from `base` to `head` to the files of `onto`, without anything else that `head` descends from.
 * `ours` names the side that is notionally checked out. It decides the attributes, and the content of a conflicted file
 * that cannot hold markers.
 */
export async function applyChange(
  repository: Repository,
  { base, head }: CommitRange,
  onto: string,
  ours: "onto" | "head" = "onto",
): Promise<Merge> {
  if (onto === base) return { tree: await treeOf(repository, head), conflicts: [], unmergedEntries: [] };
  // Before git 2.40, `merge-tree` cannot be told the merge base. This commit makes `base` the only candidate.
  const content = { tree: await treeOf(repository, onto), parents: [base], message: `The files of ${onto}\n` };
  const reparented = await writeCommit(repository, content);
  if (ours === "head") return mergeCommits(repository, head, reparented);
  const merge = await mergeCommits(repository, reparented, head);
  // A stack merges onto this result next, which then needs no listing of its tree.
  if (!pathsOf(await changedFiles(repository, base, head)).some((path) => path.endsWith(".gitattributes"))) {
    attributeFilesByTree.set(merge.tree, await readAttributeFiles(repository, reparented));
  }
  return merge;
}

/** The files of `onto` without the change from `base` to `head`. */
export async function revertChange(repository: Repository, { base, head }: CommitRange, onto: string): Promise<Merge> {
  const back = { tree: await treeOf(repository, base), parents: [head], message: `The files of ${base}\n` };
  return applyChange(repository, { base: head, head: await writeCommit(repository, back) }, onto);
}

/** Returns the files of `commit` with a marker from one of these merges, which label their sides with commit ids. */
async function listFilesWithMarkers(repository: Repository, commit: string): Promise<string[]> {
  const args = ["grep", "-z", "-l", "-E", "^(<{3,}|>{3,}) [0-9a-f]{40}", commit];
  return records(await git(repository, args, { accept: [1] })).map((name) => name.slice(commit.length + 1));
}

/** Returns the conflicts of `merge` that left no marker in `commit`, which has the tree of `merge`. */
export async function listUnmarkedConflicts(
  repository: Repository,
  merge: Merge,
  commit: string,
): Promise<UnmarkedConflict[]> {
  if (merge.unmergedEntries.length === 0) return [];
  const markedPaths = new Set(await listFilesWithMarkers(repository, commit));
  return [...Map.groupBy(merge.unmergedEntries, getEntryPath)]
    .filter(([path]) => !markedPaths.has(path))
    .map(([path, unmergedEntries]) => ({ path, commit, unmergedEntries }));
}

/** Returns those of `conflicts` whose file is still as its merge left it at `head`. */
export async function filterUnresolved(
  repository: Repository,
  conflicts: UnmarkedConflict[],
  head: string,
): Promise<UnmarkedConflict[]> {
  const unresolved: UnmarkedConflict[] = [];
  for (const [commit, ofCommit] of Map.groupBy(conflicts, (conflict) => conflict.commit)) {
    // A user who rewrote the merge commit, as in a rebase, has resolved its conflicts.
    if (!(await isAncestor(repository, commit, head))) continue;
    const changedPaths = new Set(pathsOf(await changedFiles(repository, commit, head)));
    unresolved.push(...ofCommit.filter(({ path }) => !changedPaths.has(path)));
  }
  return unresolved;
}

/** Returns the files of a task that have a conflict marker, or an unmarked conflict that nobody has resolved. */
export async function listUnresolvedFiles(
  repository: Repository,
  task: CommitRange & { conflicted: 0 | 1; unmarkedConflicts: UnmarkedConflict[] },
): Promise<string[]> {
  if (!task.conflicted) return [];
  const changedPaths = new Set(pathsOf(await changedFiles(repository, task.base, task.head)));
  const markedPaths = (await listFilesWithMarkers(repository, task.head)).filter((path) => changedPaths.has(path));
  const unmarked = await filterUnresolved(repository, task.unmarkedConflicts, task.head);
  return [...new Set([...markedPaths, ...unmarked.map(({ path }) => path)])];
}
