import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { entriesOf, inspect, isPresent } from "../files/tree.ts";
import { isBeingRebased } from "./branch.ts";
import {
  createCheckoutBackup,
  discardCheckoutBackup,
  listReplacedSubmodules,
  restoreCheckoutBackup,
} from "./checkout-backup.ts";
import { listTreeChanges, type TreeChange } from "./diff.ts";
import { decodeRawPath, GITLINK_MODE, readIndexEntries } from "./index-entries.ts";
import { findRepository, getUserCheckoutContext, type Repository } from "./repository.ts";
import { type ConfigEntry, complaintIn, GitError, git, records, runGit } from "./run.ts";

export interface FastForwardRequest {
  branch: string;
  from: string;
  /** A descendant of `from`. */
  to: string;
}

/** `overtaken`: the branch is no longer at `from`. A list: the user's files that are in the way. */
export type FastForwardResult = "moved" | "overtaken" | string[];

const MERGE_OPTIONS = ["--ff-only", "--no-squash", "--no-autostash", "--no-overwrite-ignore", "--no-verify-signatures"];

/** Fast-forwards one of the user's branches, and the checkout that has it. Either both are updated, or neither. */
export async function fastForwardBranch(
  repository: Repository,
  request: FastForwardRequest,
): Promise<FastForwardResult> {
  const { branch, from, to } = request;
  const ref = `refs/heads/${branch}`;
  const { tip, checkoutRoot } = await locateBranch(repository, ref);
  const checkout = checkoutRoot ? (await findRepository(checkoutRoot)).repository : null;
  // An earlier landing may have been killed while git wrote the files.
  if (checkout) await restoreCheckoutBackup(checkout, tip);
  if (tip !== from) return "overtaken";
  if (from === to) return "moved";
  if (await isBeingRebased(repository, ref)) throw new GitError(`${branch} is being rebased. Finish or abort that`);
  try {
    if (checkout) return await updateCheckout(checkout, request);
    await git(repository, ["update-ref", "-m", "xone: fast-forward", ref, to, from]);
    return "moved";
  } catch (error) {
    if ((await locateBranch(repository, ref)).tip !== from) return "overtaken";
    throw error;
  }
}

async function locateBranch(repository: Repository, ref: string): Promise<{ tip?: string; checkoutRoot?: string }> {
  const listing = await git(repository, ["for-each-ref", "--format=%(refname)%00%(objectname)%00%(worktreepath)", ref]);
  const [name, tip, checkoutRoot] = listing.split("\0");
  return name === ref ? { tip, checkoutRoot } : {};
}

async function updateCheckout(
  checkout: Repository,
  { branch, from, to }: FastForwardRequest,
): Promise<FastForwardResult> {
  const changes = await listTreeChanges(checkout, from, to);
  const endangeredPaths = await listEndangeredPaths(checkout, from, changes);
  if (endangeredPaths.length > 0) return endangeredPaths;

  // Git writes the files, then the index, then the ref, and undoes nothing when a later step fails.
  await createCheckoutBackup(checkout, { from, to }, changes);
  // A strategy such as `ours` in the user's config would override --ff-only.
  const config: ConfigEntry[] = [
    [`branch.${branch}.mergeOptions`, "--ff-only"],
    ["pull.twohead", "ort"],
  ];
  const context = { ...getUserCheckoutContext(checkout), env: { GIT_REFLOG_ACTION: "xone" }, config };
  const restore = async () =>
    restoreCheckoutBackup(checkout, (await locateBranch(checkout, `refs/heads/${branch}`)).tip);
  const { code, stderr } = await runGit(context, ["merge", "--quiet", ...MERGE_OPTIONS, to], {
    accept: [1, 2, 128],
  }).catch(async (error) => {
    await restore();
    throw error;
  });
  if (code === 0) {
    await discardCheckoutBackup(checkout);
    return "moved";
  }
  await restore();
  const listedPaths = /would (be (overwritten|removed)|lose)/.test(stderr) ? stderr.matchAll(/^\t(.+)$/gm) : [];
  const blockingPaths = Array.from(listedPaths, ([, path = ""]) => path);
  if (blockingPaths.length > 0) return blockingPaths;
  throw new GitError(`git merge failed, so the checkout was left as it was: ${complaintIn(stderr)}`);
}

/**
 * Returns the user's files that `git merge` would silently destroy or restore: deleted files that it updates, staged
 * files in a directory that it replaces with a file, and anything uncommitted in a submodule that it replaces.
 */
async function listEndangeredPaths(checkout: Repository, from: string, changes: TreeChange[]): Promise<string[]> {
  const context = getUserCheckoutContext(checkout);
  const listPaths = async (...args: string[]) => records(await git(context, args));
  const [deletedPaths, stagedPaths] = await Promise.all([
    listPaths("ls-files", "-z", "--deleted"),
    listPaths("diff-index", "-z", "--cached", "--name-only", "--diff-filter=d", from, "--"),
  ]);
  const changedPaths = new Set(changes.map(({ path }) => path));
  const writtenPaths = new Set(changes.flatMap(({ path, newEntry }) => (newEntry ? path : [])));
  const isAtOrBelowWrittenPath = (path: string): boolean =>
    path !== "." && (writtenPaths.has(path) || isAtOrBelowWrittenPath(dirname(path)));

  const submoduleFiles = await Promise.all(
    listReplacedSubmodules(changes).map(({ path, oldEntry }) =>
      listUnrecoverableFiles(checkout.root, path, oldEntry?.id),
    ),
  );
  return [
    ...deletedPaths.filter((path) => changedPaths.has(path)),
    ...stagedPaths.filter((path) => isAtOrBelowWrittenPath(dirname(path))),
    ...submoduleFiles.flat(),
  ];
}

/** Returns what the directory of the submodule at `path` holds that checking out `commit` again would not restore. */
async function listUnrecoverableFiles(root: string, path: string, commit = "HEAD"): Promise<string[]> {
  const directory = join(root, path);
  if (!inspect(directory)?.isDirectory()) return [];
  if (!existsSync(join(directory, ".git"))) return entriesOf(directory).map(({ name }) => join(path, name));

  const context = getUserCheckoutContext((await findRepository(directory)).repository);
  const [changed, untracked, entries] = await Promise.all([
    git(context, ["diff", "-z", "--name-only", "--no-renames", "--ignore-submodules=all", commit, "--"]),
    git(context, ["ls-files", "-z", "--others", "--directory", "--no-empty-directory"]),
    readIndexEntries(context),
  ]);
  const gitlinks = [...entries.values()].filter(({ mode }) => mode === GITLINK_MODE);
  const nestedFiles = await Promise.all(
    gitlinks.map(({ rawPath, id }) => listUnrecoverableFiles(root, join(path, decodeRawPath(rawPath)), id)),
  );
  // The repository itself, with its branches and stashes, unless it is stored in the superproject's git directory.
  const embeddedGitDir = isPresent(join(directory, ".git/HEAD")) ? [".git"] : [];
  return [
    ...[...records(changed + untracked), ...embeddedGitDir].map((name) => join(path, name)),
    ...nestedFiles.flat(),
  ];
}
