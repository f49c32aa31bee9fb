import { existsSync, mkdirSync, readFileSync, readlinkSync } from "node:fs";
import { cp, link, rename, rm, rmdir, utimes } from "node:fs/promises";
import { dirname, join } from "node:path";
import * as z from "zod";
import { writeAtomic } from "../files/atomic.ts";
import { copyEntry, entriesOf, inspect, isPresent, removeTree, staysInside } from "../files/tree.ts";
import { copyIndex } from "./checkout.ts";
import { listTreeChanges, type TreeChange } from "./diff.ts";
import { GITLINK_MODE, hashFiles } from "./index-entries.ts";
import { getUserCheckoutContext, type Repository } from "./repository.ts";
import { git, records, runGit } from "./run.ts";

/** Describes the state of a checkout before a fast-forward from `from` to `to`. */
const Manifest = z.object({
  from: z.string(),
  to: z.string(),
  /** For each path that the fast-forward changes, in the order of `listTreeChanges`: see `getFileVersion`. */
  versions: z.array(z.string()),
  /** The directories on the way to those paths that existed. */
  directories: z.array(z.string()),
  /** The user's staged changes to other paths. */
  stagedChanges: z.array(z.string()),
});
type Manifest = z.infer<typeof Manifest>;

const getBackupPath = ({ gitDir }: Repository, name = ""): string => join(gitDir, "xone-landing", name);

/** Returns a value that changes when the file or symlink at `path` does. It is "" if there is none. */
function getFileVersion(root: string, path: string): string {
  const stats = staysInside(root, path) ? inspect(join(root, path)) : undefined;
  return stats && !stats.isDirectory() ? `${stats.ino} ${stats.size} ${stats.ctimeMs}` : "";
}

/** Returns `path` and the directories above it, innermost first. */
function listPathAndParents(path: string): string[] {
  return path === "." ? [] : [path, ...listPathAndParents(dirname(path))];
}

/** Returns how the index of `checkout` differs from `commit`, as raw diff entries by path. */
async function readStagedChanges(checkout: Repository, commit: string): Promise<Map<string, string>> {
  const args = ["diff-index", "-z", "--cached", "--no-renames", "--ignore-submodules=none", commit, "--"];
  const fields = records(await git(getUserCheckoutContext(checkout), args));
  return new Map(fields.flatMap((entry, index) => (index % 2 === 0 ? [[fields[index + 1] ?? "", entry]] : [])));
}

function listOtherStagedChanges(stagedChanges: Map<string, string>, changes: TreeChange[]): string[] {
  const changedPaths = new Set(changes.map(({ path }) => path));
  return [...stagedChanges].flatMap(([path, entry]) => (changedPaths.has(path) ? [] : `${entry} ${path}`));
}

/** Returns the `changes` that make git delete or overwrite a submodule's files. It leaves those of one that is only removed. */
export function listReplacedSubmodules(changes: TreeChange[]): TreeChange[] {
  return changes.filter(({ path, oldEntry, newEntry }) => {
    if (oldEntry?.mode !== GITLINK_MODE || newEntry?.mode === GITLINK_MODE) return false;
    const overlaps = (other: string) => `${path}/`.startsWith(`${other}/`) || other.startsWith(`${path}/`);
    return changes.some((other) => other.newEntry && overlaps(other.path));
  });
}

/** Copies the index of `checkout`, and each file and submodule that `changes` will replace, into its git directory. */
export async function createCheckoutBackup(
  checkout: Repository,
  { from, to }: { from: string; to: string },
  changes: TreeChange[],
): Promise<void> {
  const { root, gitDir } = checkout;
  try {
    mkdirSync(getBackupPath(checkout), { recursive: true });
    const versions = changes.map(({ path }) => getFileVersion(root, path));
    for (const [index, { path }] of changes.entries()) {
      const stats = versions[index] ? inspect(join(root, path)) : undefined;
      if (!stats?.isFile() && !stats?.isSymbolicLink()) continue;
      await copyEntry(join(root, path), getBackupPath(checkout, `${index}`));
      if (stats.isFile()) await utimes(getBackupPath(checkout, `${index}`), stats.atime, stats.mtime);
    }
    const isDirectory = (path: string) => staysInside(root, path) && inspect(join(root, path))?.isDirectory();
    for (const change of listReplacedSubmodules(changes).filter(({ path }) => isDirectory(path))) {
      const options = { recursive: true, verbatimSymlinks: true, preserveTimestamps: true };
      await cp(join(root, change.path), getBackupPath(checkout, `${changes.indexOf(change)}`), options);
    }
    await copyIndex(join(gitDir, "index"), getBackupPath(checkout, "index"));
    const directories = [...new Set(changes.flatMap(({ path }) => listPathAndParents(path)))].filter(isDirectory);
    const stagedChanges = listOtherStagedChanges(await readStagedChanges(checkout, from), changes);
    const manifest: Manifest = { from, to, versions, directories, stagedChanges };
    await writeAtomic(getBackupPath(checkout, "manifest.json"), JSON.stringify(manifest));
  } catch (error) {
    await discardCheckoutBackup(checkout);
    throw error;
  }
}

export async function discardCheckoutBackup(checkout: Repository): Promise<void> {
  // Without its manifest, a partly deleted backup is never restored.
  await rm(getBackupPath(checkout, "manifest.json"), { force: true });
  await removeTree(getBackupPath(checkout));
}

/**
 * Undoes what an incomplete fast-forward did to `checkout`, whose branch is at `tip`, and discards the backup. A file
 * that git did not write is left as it is. It needs no free space and no working filter, and is safe to repeat.
 */
export async function restoreCheckoutBackup(checkout: Repository, tip: string | undefined): Promise<void> {
  if (!existsSync(getBackupPath(checkout))) return;
  const manifestPath = getBackupPath(checkout, "manifest.json");
  const manifest = existsSync(manifestPath) ? Manifest.parse(JSON.parse(readFileSync(manifestPath, "utf8"))) : null;
  if (manifest && manifest.from === tip) {
    const changes = await listTreeChanges(checkout, manifest.from, manifest.to);
    if (await restoreIndex(checkout, manifest, changes)) await restoreFiles(checkout, manifest, changes);
  }
  await discardCheckoutBackup(checkout);
}

/**
 * Restores the index if git has updated it. Returns false if the user has staged something on top of that: the files
 * then stay updated too, and the next fast-forward only has to move the branch.
 */
async function restoreIndex(checkout: Repository, manifest: Manifest, changes: TreeChange[]): Promise<boolean> {
  const stagedChanges = await readStagedChanges(checkout, manifest.to);
  if (changes.some(({ path }) => stagedChanges.has(path))) return true;
  if (listOtherStagedChanges(stagedChanges, changes).join("\0") !== manifest.stagedChanges.join("\0")) return false;
  const [index, backup] = [join(checkout.gitDir, "index"), getBackupPath(checkout, "index")];
  // This takes git's own lock, and fails if another process holds it.
  await link(backup, `${index}.lock`);
  await rename(`${index}.lock`, index);
  return true;
}

async function restoreFiles(checkout: Repository, manifest: Manifest, changes: TreeChange[]): Promise<void> {
  const { root } = checkout;
  const touched = changes
    .map((change, index) => ({
      ...change,
      backup: getBackupPath(checkout, `${index}`),
      version: manifest.versions[index],
    }))
    .filter(({ path, version, backup }) => getFileVersion(root, path) !== version || inspect(backup)?.isDirectory());
  // All are examined first, because removing a `.gitattributes` changes what git would have written.
  const writtenPaths: string[] = [];
  for (const change of touched) if (await wasWrittenByGit(checkout, change)) writtenPaths.push(change.path);
  for (const path of writtenPaths) await rm(join(root, path));

  const originalDirectories = new Set(manifest.directories);
  const directories = new Set(changes.flatMap(({ path }) => listPathAndParents(path)));
  for (const path of [...directories.difference(originalDirectories)].sort().reverse()) {
    // One that is not empty holds a file of the user's.
    if (staysInside(root, path)) await rmdir(join(root, path)).catch(() => {});
  }
  const isFree = (path: string) => staysInside(root, path) && !isPresent(join(root, path));
  for (const path of manifest.directories.filter(isFree)) mkdirSync(join(root, path), { recursive: true });
  const restoreEntry = async (backup: string, path: string): Promise<void> => {
    const stats = inspect(backup);
    if (stats?.isDirectory()) {
      if (isFree(path)) mkdirSync(join(root, path));
      for (const { name } of entriesOf(backup)) await restoreEntry(join(backup, name), join(path, name));
    } else if (stats && isFree(path)) {
      // The git directory may be on another file system.
      await rename(backup, join(root, path)).catch(() => copyEntry(backup, join(root, path)));
    }
  };
  for (const { path, backup } of touched) await restoreEntry(backup, path);
}

/** Returns whether the file at `path` holds the new content of `change`, or the start of it. */
async function wasWrittenByGit(checkout: Repository, { path, newEntry }: TreeChange): Promise<boolean> {
  const file = join(checkout.root, path);
  const stats = staysInside(checkout.root, path) ? inspect(file) : undefined;
  if (!stats || !newEntry || newEntry.mode === GITLINK_MODE) return false;
  const context = getUserCheckoutContext(checkout);
  if (stats.isSymbolicLink()) return readlinkSync(file) === (await git(context, ["cat-file", "blob", newEntry.id]));
  if (!stats.isFile()) return false;
  const [id] = await hashFiles(context, [path]).catch(() => []);
  if (id === newEntry.id) return true;
  const args = ["cat-file", "--filters", `--path=${path}`, newEntry.id];
  const { stdout } = await runGit(context, args, { maxBytes: stats.size + 4096, accept: [128] });
  return stdout.length >= stats.size && stdout.subarray(0, stats.size).equals(readFileSync(file));
}
