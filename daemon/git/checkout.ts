import { existsSync } from "node:fs";
import { copyFile, mkdir, realpath, rm, stat, utimes } from "node:fs/promises";
import { dirname, join } from "node:path";
import { messageOf } from "../../shared/errors.ts";
import { isPresent, removeTree } from "../files/tree.ts";
import { NO_FILES } from "../process/sandbox/survey.ts";
import type { Site } from "../process/site.ts";
import { getEmptyTreeId } from "./facts.ts";
import type { Outline } from "./outline.ts";
import type { Repository } from "./repository.ts";
import { type GitPlace, git, records } from "./run.ts";

/** A folder of xone's, filled and read through the person's git directory with a private index. */
export interface Checkout {
  repository: Repository;
  root: string;
  index: string;
  /** Set while this site's children may be at work in it. */
  busy?: Site;
}

export function placeOf({ repository, root, index }: Checkout): GitPlace {
  const layout = { GIT_DIR: repository.gitDir, GIT_WORK_TREE: root, GIT_INDEX_FILE: index };
  // A partial clone fetches on demand, and would start the person's ssh command or credential helper in the workspace.
  const env = { ...layout, GIT_ALLOW_PROTOCOL: "none" };
  return { cwd: repository.gitDir, tree: root, env, loadConfigOverrides: repository.loadConfigOverrides };
}

/**
 * For storing files. A running child can swap a folder for a symlink between git's check and its read, and then read
 * the stored object. So in a busy checkout git sees no more than the child does.
 */
export function placeToStore(checkout: Checkout): GitPlace {
  const { busy: site, repository, index } = checkout;
  const own = {
    ...NO_FILES,
    writable: [repository.commonDir, dirname(index)],
    readable: [join(repository.commonDir, "config")],
  };
  return { ...placeOf(checkout), within: site && { site, own } };
}

/** Makes the tracked files those of `commit`. */
export async function resetTracked(checkout: Checkout, commit: string, signal: AbortSignal): Promise<void> {
  await mkdir(checkout.root, { recursive: true });
  await unlockIndex(checkout);
  const reset = async () => git(placeOf(checkout), ["read-tree", "-u", "--reset", commit], { signal });
  await reset().catch(async (error) => {
    if (!/promisor|transport/.test(messageOf(error))) throw error;
    await fetchContent(checkout.repository, commit, signal);
    await reset();
  });
}

/** Counting a commit's lines makes a partial clone fetch all its missing files at once. */
async function fetchContent(repository: Repository, commit: string, signal: AbortSignal): Promise<void> {
  await git(repository, ["diff-tree", "-r", "--shortstat", getEmptyTreeId(repository), commit], { signal });
}

/** Makes the index anew from `commit`, and leaves the files as they are. */
export async function rebuildIndex(checkout: Checkout, commit: string): Promise<void> {
  await rm(checkout.index, { force: true });
  await mkdir(dirname(checkout.index), { recursive: true });
  await unlockIndex(checkout);
  await git(placeOf(checkout), ["read-tree", commit]);
}

/** Makes `checkout` hold the files of `outline`, and nothing untracked but `keptPaths`. */
export async function resetCheckout(
  checkout: Checkout,
  outline: Outline,
  keptPaths: string[],
  signal: AbortSignal,
): Promise<void> {
  await resetTracked(checkout, outline.commit, signal);
  await git(placeOf(checkout), ["clean", "-ffdxq", ...keptPaths.map(excludeOption)], { signal });
  // Git never lists a `.git` in a tracked directory.
  for (const folder of outline.folders.map((name) => join(checkout.root, name))) {
    const nested = join(folder, ".git");
    // Through a symlink, this would be somebody else's repository.
    if (isPresent(nested) && (await realpath(folder)) === folder) await removeTree(nested);
  }
}

/** Returns the tracked files of `checkout` that differ from its index. */
export async function listModifiedPaths(checkout: Checkout, signal: AbortSignal): Promise<string[]> {
  return records(await git(placeOf(checkout), ["ls-files", "-z", "--modified"], { signal }));
}

/** The topmost untracked files and folders, ignored or not. */
export async function listStrays(checkout: Checkout, signal: AbortSignal): Promise<string[]> {
  const listing = await git(placeOf(checkout), ["ls-files", "-z", "--others", "--directory"], { signal });
  return records(listing).map((path) => path.replace(/\/$/, ""));
}

/** A gitignore pattern for exactly this path. */
export function ignorePattern(path: string): string {
  return `/${path.replace(/[\\*?[ ]/g, "\\$&")}`;
}

export function excludeOption(path: string): string {
  return `--exclude=${ignorePattern(path)}`;
}

/** Only the workspace's holder uses its index, so a lock there was left by a git that was killed. */
export function unlockIndex({ index }: Checkout): Promise<void> {
  return rm(`${index}.lock`, { force: true });
}

/** Git trusts an entry only if it is older than the index file, so the copy must not look newer than the original. */
export async function copyIndex(from: string, to: string): Promise<void> {
  if (!existsSync(from)) return rm(to, { force: true });
  const [{ mtimeMs }] = await Promise.all([stat(from), copyFile(from, to)]);
  const seconds = Math.floor(mtimeMs / 1000);
  await utimes(to, seconds, seconds);
}
