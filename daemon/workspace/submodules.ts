import { createHash } from "node:crypto";
import { mkdirSync } from "node:fs";
import { join, posix } from "node:path";
import type { UnmergedWork } from "../../shared/task.ts";
import { inspect, isPresent, removeTree, staysInside } from "../files/tree.ts";
import { listChanges } from "../git/changes.ts";
import { type Checkout, placeOf, rebuildIndex, resetCheckout } from "../git/checkout.ts";
import {
  decodeRawPath,
  GITLINK_MODE,
  type IndexEntry,
  readIndexEntries,
  removeIndexEntries,
  setIndexEntries,
} from "../git/index-entries.ts";
import { Outline } from "../git/outline.ts";
import { type Repository, repositoryAt } from "../git/repository.ts";
import { GitError, git, records } from "../git/run.ts";
import { ensureCommit, findSubmoduleClone, readSubmoduleNames } from "../git/submodules.ts";
import type { Site } from "../process/site.ts";
import { getAgentGitContext, tryReadAgentGit } from "./agent-git.ts";
import type { WithheldFile } from "./withheld.ts";
import type { SubmoduleRecord, Workspace } from "./workspace.ts";

/** Returns the checkout of the submodule at `path`, whose objects are in `repository`. */
export function getSubmoduleCheckout(workspace: Workspace, repository: Repository, path: string): Checkout {
  const index = `index-${createHash("sha256").update(path).digest("hex").slice(0, 16)}`;
  return { ...workspace.checkout(repository, index), root: join(workspace.root, path) };
}

/**
 * Checks out the submodules of `outline`, at any depth, from the user's clones. One without a clone is an empty
 * directory. `prefix` is the path of `parent` in the workspace, and `keptPaths` are untracked paths to leave in place.
 */
export async function checkOutSubmodules(
  workspace: Workspace,
  parent: Repository,
  outline: Outline,
  { prefix, keptPaths }: { prefix: string; keptPaths: string[] },
  signal: AbortSignal,
): Promise<SubmoduleRecord[]> {
  if (outline.submodules.length === 0) return [];
  const names = await readSubmoduleNames(parent, ["--blob", `${outline.commit}:.gitmodules`], signal);
  const submodules: SubmoduleRecord[] = [];
  for (const { path: relativePath, commit } of outline.submodules) {
    const path = posix.join(prefix, relativePath);
    const name = names.get(relativePath);
    // A fresh clone cannot check out a submodule that `.gitmodules` omits.
    const clone = name === undefined ? null : await findSubmoduleClone(parent, name, relativePath, signal);
    const checkout = getSubmoduleCheckout(workspace, clone ?? parent, path);
    if (!clone) {
      await Promise.all([removeTree(checkout.root), removeTree(checkout.index)]);
      mkdirSync(checkout.root, { recursive: true });
      submodules.push({ path, commit, source: null });
      continue;
    }
    const inner = await Outline.read(clone, commit, signal).catch(async () => {
      if (await ensureCommit(clone, commit, signal)) return Outline.read(clone, commit, signal);
      const cause = `The submodule ${path} lacks its commit ${commit.slice(0, 12)}`;
      throw new GitError(`${cause}; fetch it with git submodule update`);
    });
    const keptInside = keptPaths.flatMap((name) => (name.startsWith(`${path}/`) ? name.slice(path.length + 1) : []));
    await resetCheckout(checkout, inner, keptInside, signal);
    const { root, gitDir, commonDir, objectFormat } = clone;
    submodules.push({ path, commit, source: { root, gitDir, commonDir, objectFormat } });
    submodules.push(...(await checkOutSubmodules(workspace, clone, inner, { prefix: path, keptPaths }, signal)));
  }
  return submodules;
}

/** What a turn did to the submodules. */
export interface SubmoduleChanges {
  /** Files changed inside submodules. They belong to other repositories, so the task's commits cannot contain them. */
  edits: WithheldFile[];
  /** Updates to commits that no clone of the task's result could fetch. */
  rejectedUpdates: UnmergedWork[];
  /** Each submodule in the workspace, with the commit that its edits are relative to. */
  checkouts: { checkout: Checkout; commit: string }[];
  /** A submodule was added, removed, renamed or updated, or is managed by the agent's own `.git`. */
  isLayoutChanged: boolean;
}

/** Stages in the private index of `parent` the commit of each submodule that can be committed, and lists the rest. */
export async function stageSubmodules(site: Site, workspace: Workspace, parent: Checkout): Promise<SubmoduleChanges> {
  const known = workspace.contents.submodules;
  const entries = [...(await readIndexEntries(placeOf(parent))).values()].filter(({ mode }) => mode === GITLINK_MODE);
  const stagedPaths = entries.map(({ rawPath }) => decodeRawPath(rawPath));
  const changes: SubmoduleChanges = {
    edits: [],
    rejectedUpdates: [],
    checkouts: [],
    isLayoutChanged: known.some(({ path }) => !isWorkspaceDirectory(workspace, path)),
  };

  for (const entry of entries) {
    const path = decodeRawPath(entry.rawPath);
    if (!isWorkspaceDirectory(workspace, path)) continue;
    const wasRenamed = (other: SubmoduleRecord) => other.commit === entry.id && !stagedPaths.includes(other.path);
    const original = known.find((other) => other.path === path) ?? known.find(wasRenamed);
    const update = await stageSubmodule(site, workspace, parent, entry, original);
    changes.isLayoutChanged ||= update.commit !== original?.commit || (!original.source && update.head !== null);
    if (update.commit === null) continue;
    if (update.rejectedCommit) {
      const description = `commit ${update.rejectedCommit.slice(0, 12)} of the submodule ${path}, which its remote lacks`;
      changes.rejectedUpdates.push({ description, ref: null });
    }

    // A staged update leaves the files at the old commit.
    const filesCommit = update.head === update.commit ? update.commit : original?.commit || update.commit;
    const nested = known.filter((other) => original && other.path.startsWith(`${original.path}/`));
    const trees = [
      { path, commit: filesCommit, record: original },
      ...nested.map((record) => ({ ...record, path: path + record.path.slice(original?.path.length), record })),
    ];
    for (const { path, commit, record } of trees.filter((tree) => isWorkspaceDirectory(workspace, tree.path))) {
      const repository = record?.source ? repositoryAt(record.source) : parent.repository;
      const checkout = getSubmoduleCheckout(workspace, repository, path);
      if (record?.source && commit && (record.path !== path || record.commit !== commit)) {
        await rebuildIndex(checkout, commit);
      }
      const editedPaths = record?.source ? null : await listEditsWithAgentGit(site, checkout, commit);
      const files = editedPaths?.map((name) => ({ path: name, file: join(checkout.root, name) }));
      for (const { path: name, file } of files ?? (await listChanges(checkout, []))) {
        changes.edits.push({ path: posix.join(path, name), file, why: "submodule" });
      }
      changes.checkouts.push({ checkout, commit });
    }
  }
  return changes;
}

function isWorkspaceDirectory({ root }: Workspace, path: string): boolean {
  return staysInside(root, path) && inspect(join(root, path))?.isDirectory() === true;
}

/**
 * Stages the commit that the agent checked out or staged for the submodule of `entry`, if others can fetch it.
 * Returns that `commit`, or null if a new submodule is committed as ordinary files, and the submodule's `head` if read.
 */
async function stageSubmodule(
  site: Site,
  workspace: Workspace,
  parent: Checkout,
  entry: IndexEntry,
  original: SubmoduleRecord | undefined,
): Promise<{ commit: string | null; head: string | null; rejectedCommit?: string }> {
  const root = join(workspace.root, decodeRawPath(entry.rawPath));
  const readAgentGit = (...args: string[]) =>
    tryReadAgentGit((signal) => git(getAgentGitContext(site, root), args, { signal }));
  const mayHaveMoved = isPresent(join(root, ".git")) && workspace.hasGitDirChanged(root, "refs");
  const head = mayHaveMoved ? await readAgentGit("rev-parse", "--verify", "HEAD") : null;
  const originalCommit = original && (original.commit || entry.id);
  const requestedCommit = head !== null && head !== originalCommit ? head : entry.id;

  const isFetchable = async () => {
    if (original?.source) return ensureCommit(repositoryAt(original.source), requestedCommit);
    // The user has no clone, and the daemon does not contact a URL that the agent chose.
    return head === null || (await readAgentGit("rev-list", "-1", requestedCommit, "--not", "--remotes")) === "";
  };
  const isAccepted = requestedCommit === originalCommit || (await isFetchable());
  const commit = isAccepted ? requestedCommit : (originalCommit ?? null);
  if (commit === null) await removeIndexEntries(parent, [entry.rawPath]);
  else if (commit !== entry.id) await setIndexEntries(parent, [{ ...entry, id: commit }]);
  return { commit, head, rejectedCommit: isAccepted ? undefined : requestedCommit };
}

/** Returns the paths that differ from `commit` in a submodule that only the agent has cloned. Null if git cannot tell. */
function listEditsWithAgentGit(site: Site, { root }: Checkout, commit: string): Promise<string[] | null> | null {
  if (!isPresent(join(root, ".git"))) return null;
  const context = getAgentGitContext(site, root);
  return tryReadAgentGit(async (signal) => {
    const changed = await git(context, ["diff", "-z", "--name-only", "--no-renames", commit, "--"], { signal });
    const untracked = await git(context, ["ls-files", "-z", "--others", "--exclude-standard"], { signal });
    const isFile = (path: string) => staysInside(root, path) && !inspect(join(root, path))?.isDirectory();
    return records(changed + untracked).filter((path) => !path.split("/").includes("..") && isFile(path));
  });
}
