import { join, posix } from "node:path";
import type { Withheld } from "../../shared/task.ts";
import { breather } from "../files/breather.ts";
import { inspect } from "../files/tree.ts";
import { type Change, listChanges, writeTree } from "../git/changes.ts";
import { type Checkout, placeOf, placeToStore } from "../git/checkout.ts";
import { readGitConfig } from "../git/config.ts";
import { changedFiles } from "../git/diff.ts";
import { hasCustomFilter } from "../git/drivers.ts";
import { hashFiles, readIndexEntries } from "../git/index-entries.ts";
import { Outline } from "../git/outline.ts";
import { git, records, splitLines } from "../git/run.ts";
import { isDependencyFolder } from "./installed.ts";
import { findWithheldReason, readFilePrefix, type WithheldFile } from "./withheld.ts";
import type { Contents, Workspace } from "./workspace.ts";

export interface Snapshot {
  tree: string;
  staged: Change[];
  withheld: WithheldFile[];
}

/**
 * Stages the agent's work in the index of `checkout` and returns its tree. A file counts as new if `base` lacks it.
 * Files that are missing because of `sparsePaths`, or because the workspace was deleted, stay as the index has them.
 */
export async function snapshot(
  workspace: Workspace,
  checkout: Checkout,
  base: string,
  sparsePaths: ReadonlySet<string> = new Set(),
): Promise<Snapshot> {
  const { contents } = workspace;
  const wasDeleted = workspace.wasDeleted();
  const isAgentChange = (change: Change) =>
    change.stats ? !isInstalled(change, contents) : !wasDeleted && !sparsePaths.has(change.path);
  const listed = (await listChanges(checkout, listExcludedPaths(contents))).filter(isAgentChange);
  const changes = await dropUnfilteredCopies(checkout, listed);
  const withheldReasons = await findWithheldReasons(checkout, changes, base);

  const isStorable = (change: Change) =>
    !withheldReasons.has(change) && (change.stats?.isFile() || change.stats?.isSymbolicLink());
  const staged = changes.filter(isStorable);
  const removed = changes.filter((change) => !isStorable(change) && !change.untracked);
  const tree = await writeTree(checkout, staged, removed);
  return { tree, staged, withheld: [...withheldReasons].map(([{ path, file }, why]) => ({ path, file, why })) };
}

function listExcludedPaths({ copied, installed }: Contents): string[] {
  return [...copied, ...(installed?.paths.filter(isDependencyFolder) ?? [])];
}

/** Something that `setup` made, that git does not ignore and that the agent has not touched; or a link to such. */
function isInstalled({ path, stats, untracked }: Omit<Change, "raw" | "file">, { installed }: Contents): boolean {
  if (!untracked || !stats) return false;
  // The usual ignore line, `node_modules/`, does not match a symlink.
  if (stats.isSymbolicLink() && isDependencyFolder(path)) return true;
  // Once the clock has been put back, a file's time no longer says who wrote it.
  if (!installed || stats.ctimeMs > installed.at || Date.now() < installed.at) return false;
  return installed.paths.some((top) => path === top || path.startsWith(`${top}/`));
}

/**
 * Returns `changes` without the files whose bytes are exactly their stored blob. Git checks a file out like that when
 * an optional smudge filter fails, as it may in the sandbox, and the clean filter would then encode it twice.
 */
async function dropUnfilteredCopies(checkout: Checkout, changes: Change[]): Promise<Change[]> {
  const modified = changes.filter(({ untracked, stats, path }) => !untracked && stats?.isFile() && isUtf8Path(path));
  if (modified.length === 0 || !hasCustomFilter(await readGitConfig(checkout.repository))) return changes;
  const paths = modified.map(({ path }) => path);
  const [entries, ids] = await Promise.all([
    readIndexEntries(placeOf(checkout)),
    hashFiles(placeToStore(checkout), paths, { isRaw: true }),
  ]);
  const copies = modified.filter(({ raw, stats }, index) => {
    const mode = (stats?.mode ?? 0) & 0o100 ? "100755" : "100644";
    return entries.get(raw)?.id === ids[index] && entries.get(raw)?.mode === mode;
  });
  return changes.filter((change) => !copies.includes(change));
}

const isUtf8Path = (path: string): boolean => !path.includes("\uFFFD");

/** Returns why each of `changes` that is secret or too large must be withheld. What `base` contains never is. */
async function findWithheldReasons(
  checkout: Checkout,
  changes: Change[],
  base: string,
): Promise<Map<Change, Withheld["why"]>> {
  const yieldToEventLoop = breather();
  const reasons = new Map<Change, Withheld["why"]>();
  for (const change of changes) {
    const { path, stats, file } = change;
    const reason = stats?.isFile() && findWithheldReason(path, stats.size, () => readFilePrefix(file));
    if (reason) reasons.set(change, reason);
    await yieldToEventLoop();
  }
  // Only a tracked file, or one that may be the new name of a deleted file, can be in `base`.
  const hasDeletions = changes.some(({ stats }) => !stats);
  const candidates = [...reasons.keys()].filter(({ untracked }) => !untracked || hasDeletions);
  if (candidates.length === 0) return reasons;

  const outline = await Outline.read(checkout.repository, base);
  for (const change of candidates) if (!change.untracked && outline.has(change.path)) reasons.delete(change);
  const newFiles = candidates.filter((change) => reasons.has(change) && change.stats?.size && isUtf8Path(change.path));
  const paths = newFiles.map(({ path }) => path);
  const ids = await hashFiles(placeToStore(checkout), paths);
  for (const [index, change] of newFiles.entries()) if (outline.hasBlob(ids[index] ?? "")) reasons.delete(change);
  return reasons;
}

/**
 * Returns the ignored files that have the content of a file deleted between `parent` and `tree`. Git takes a plain `mv`
 * into an ignored directory for a deletion, and the next use of the workspace would remove the file.
 */
export async function listFilesMovedToIgnoredPaths(
  workspace: Workspace,
  checkout: Checkout,
  parent: string,
  tree: string,
): Promise<WithheldFile[]> {
  const { repository } = checkout;
  const deletedPaths = (await changedFiles(repository, parent, tree))
    .filter(({ status, path }) => status === "deleted" && !path.includes("\n"))
    .map(({ path }) => path);
  if (deletedPaths.length === 0) return [];
  const exclusions = listExcludedPaths(workspace.contents).map((path) => `:(exclude,literal)${path}`);
  const args = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--", ".", ...exclusions];
  const ignoredPaths = new Set(records(await git(placeOf(checkout), args))).difference(new Set(deletedPaths));
  if (ignoredPaths.size === 0) return [];

  const stdin = deletedPaths.map((path) => `${parent}:${path}\n`).join("");
  const lines = splitLines(await git(repository, ["cat-file", "--batch-check"], { stdin }));
  const blobs = lines.map((line) => line.split(" ")).filter(([, type, size]) => type === "blob" && size !== "0");
  const deletedIds = new Set(blobs.map(([id]) => id));
  const deletedSizes = new Set(blobs.map(([, , size]) => Number(size)));
  // A filter may change the size, so the name also makes a file a candidate.
  const deletedNames = new Set(deletedPaths.map((path) => posix.basename(path)));

  const yieldToEventLoop = breather();
  const candidates: string[] = [];
  for (const path of ignoredPaths) {
    const stats = inspect(join(workspace.root, path));
    const isSimilar = stats?.isFile() && (deletedSizes.has(stats.size) || deletedNames.has(posix.basename(path)));
    if (isSimilar && !isInstalled({ path, stats, untracked: true }, workspace.contents)) candidates.push(path);
    await yieldToEventLoop();
  }
  const ids = await hashFiles(placeOf(checkout), candidates);
  return candidates
    .filter((_, index) => deletedIds.has(ids[index]))
    .map((path) => ({ path, file: join(workspace.root, path), why: "ignored" }));
}
