import type { Stats } from "node:fs";
import { TEMPORARY_PREFIX } from "../files/atomic.ts";
import { breather } from "../files/breather.ts";
import { inspect, staysInside } from "../files/tree.ts";
import { type Checkout, excludeOption, placeOf, unlockIndex } from "./checkout.ts";
import {
  GITLINK_MODE,
  getPlaceholderId,
  readIndexEntries,
  removeIndexEntries,
  setIndexEntries,
  updateIndex,
} from "./index-entries.ts";
import { GitError, git, records, runGit } from "./run.ts";

/** A path whose content differs from the index. */
export interface Change {
  path: string;
  /** The name's bytes, one character each. Git and the file system get these, since a name need not be UTF-8. */
  raw: string;
  /** The full path, for the file system. */
  file: Buffer;
  /** Undefined if the path was deleted. */
  stats: Stats | undefined;
  untracked: boolean;
}

/**
 * What `git add -A` would stage, but for `excluded` and the content of submodules, and with a repository that the
 * agent nested counting as ordinary files. `git add` itself would store only a link to such a repository, and would
 * run the filters that its config names.
 */
export async function listChanges(checkout: Checkout, excluded: string[]): Promise<Change[]> {
  await unlockIndex(checkout);
  const opened = new Set<string>();
  for (;;) {
    const all = await listOnce(checkout, excluded);
    const isTrackedDirectory = ({ stats, untracked }: Change) => !untracked && stats?.isDirectory();
    const entries = all.some(isTrackedDirectory) ? await readIndexEntries(placeOf(checkout)) : null;
    const isSubmodule = (change: Change) =>
      isTrackedDirectory(change) && entries?.get(change.raw)?.mode === GITLINK_MODE;
    const changes = all.filter((change) => !isSubmodule(change));
    const folders = changes.filter(({ stats }) => stats?.isDirectory());
    if (folders.length === 0) return changes;
    for (const { raw, path } of folders) {
      if (opened.has(raw)) throw new GitError(`git cannot store a folder named ${path}`);
    }
    for (const { raw } of folders) opened.add(raw);
    // Git looks into any folder in which the index has an entry. This one is then listed as deleted.
    const id = getPlaceholderId(checkout);
    await setIndexEntries(
      checkout,
      folders.map(({ raw }) => ({ mode: "100644", id, rawPath: `${raw}/${TEMPORARY_PREFIX}entry` })),
    );
  }
}

async function listOnce(checkout: Checkout, excluded: string[]): Promise<Change[]> {
  const ignoring = ["--exclude-standard", `--exclude=${TEMPORARY_PREFIX}*`, ...excluded.map(excludeOption)];
  const { stdout, stderr } = await runGit(placeOf(checkout), [
    "ls-files",
    "-zt",
    "--modified",
    "--others",
    ...ignoring,
  ]);
  // Git only warns, and the files in there would be lost.
  const unreadable = /could not open directory.*/.exec(stderr);
  if (unreadable) throw new GitError(`git ${unreadable[0]}`);

  const root = Buffer.from(`${checkout.root}/`);
  const breathe = breather();
  const changes: Change[] = [];
  for (const record of records(stdout.toString("latin1"))) {
    const raw = record.slice(2).replace(/\/$/, "");
    const name = Buffer.from(raw, "latin1");
    const file = Buffer.concat([root, name]);
    const path = name.toString();
    // What lies behind a folder that has become a symlink is not in the workspace.
    const stats = staysInside(checkout.root, path) ? inspect(file) : undefined;
    changes.push({ path, raw, file, stats, untracked: record.startsWith("?") });
    await breathe();
  }
  return changes;
}

/** Stages `added` as they are on disk, drops `removed`, and returns the id of the index's tree. */
export async function writeTree(checkout: Checkout, added: Change[], removed: Change[]): Promise<string> {
  const names = (changes: Change[]) => changes.map(({ raw }) => raw);
  await removeIndexEntries(checkout, names(removed));
  await updateIndex(checkout, ["--add", "--remove", "--replace", "--stdin"], names(added));
  return git(placeOf(checkout), ["write-tree"]);
}
