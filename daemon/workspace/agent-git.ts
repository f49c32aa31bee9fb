import { join } from "node:path";
import { isPresent } from "../files/tree.ts";
import { type Checkout, placeOf, unlockIndex } from "../git/checkout.ts";
import {
  decodeRawPath,
  GITLINK_MODE,
  getPlaceholderId,
  type IndexEntry,
  readIndexEntries,
  removeIndexEntries,
  setIndexEntries,
} from "../git/index-entries.ts";
import { ENV, GitError, type GitPlace, git, records } from "../git/run.ts";
import { readSubmoduleNames } from "../git/submodules.ts";
import { withDeadline } from "../process/deadline.ts";
import { NO_FILES } from "../process/sandbox/survey.ts";
import type { Site } from "../process/site.ts";

/** An agent can leave a named pipe in place of any file that git opens. */
const READ_TIMEOUT_MS = 120_000;

/** What the index of a workspace's `.git` says besides which files it tracks. */
export interface AgentIndex {
  /** Tracked files that the agent's sparse checkout omits. They do not count as deleted. */
  sparsePaths: Set<string>;
  hasSubmodules: boolean;
}

/**
 * Returns the context that runs git on the repository at `root` in the workspace of `site`. Its config is the agent's
 * and can name programs, so git runs in the sandbox, with a child's environment, and can write only `writablePaths`.
 */
export function getAgentGitContext(site: Site, root: string, writablePaths: string[] = []): GitPlace {
  return {
    cwd: "/",
    tree: root,
    personal: true,
    baseEnv: { ...site.env, PATH: ENV.PATH ?? "", LC_ALL: "C", GIT_OPTIONAL_LOCKS: "0", GIT_ALLOW_PROTOCOL: "none" },
    env: { GIT_DIR: join(root, ".git") },
    within: { site: { ...site, writable: false }, own: { ...NO_FILES, writable: writablePaths } },
  };
}

/** Returns the result of `read`, or null if git cannot read the agent's repository. A full disk is thrown. */
export async function tryReadAgentGit<T>(read: (signal: AbortSignal) => Promise<T>): Promise<T | null> {
  const reason = new GitError(`git did not read the workspace's repository within ${READ_TIMEOUT_MS / 1000} s`);
  try {
    return await withDeadline({ limitMs: READ_TIMEOUT_MS, reason }, read);
  } catch (error) {
    if (error instanceof GitError && !/No space left|quota exceeded|Out of diskspace/i.test(error.message)) return null;
    throw error;
  }
}

/**
 * Makes the private index of `checkout` track the paths that the agent's index tracks, so that a snapshot includes
 * forced additions and omits `git rm --cached`. `excludedPaths` are never added. Contents still come from the files.
 * Returns null if the agent has no readable index.
 */
export async function syncAgentIndex(
  site: Site,
  checkout: Checkout,
  excludedPaths: string[],
): Promise<AgentIndex | null> {
  // After `rm -rf .git && git init` the index says nothing about what the project tracks.
  const isOriginal = ["index", "objects/info/alternates"].every((name) => isPresent(join(checkout.root, ".git", name)));
  if (!isOriginal) return null;
  const context = getAgentGitContext(site, checkout.root);
  const agentEntries = await tryReadAgentGit((signal) => readIndexEntries(context, signal));
  if (!agentEntries) return null;

  await unlockIndex(checkout);
  const privateEntries = await readIndexEntries(placeOf(checkout));
  const isGitlink = (entry?: IndexEntry) => entry?.mode === GITLINK_MODE;
  const gitlinks = [...agentEntries.values()].filter(isGitlink);
  const isNewGitlink = ({ rawPath }: IndexEntry) => !isGitlink(privateEntries.get(rawPath));
  const declared = gitlinks.some(isNewGitlink)
    ? await tryReadAgentGit((signal) => readSubmoduleNames(context, ["--file", ".gitmodules"], signal))
    : null;
  // A repository that is only nested in the workspace is committed as ordinary files.
  const submodules = gitlinks.filter((entry) => !isNewGitlink(entry) || declared?.has(decodeRawPath(entry.rawPath)));

  const files = [...agentEntries.values()].filter((entry) => !isGitlink(entry));
  const excluded = new Set(excludedPaths);
  const addedFiles = files.filter(
    ({ rawPath, mode, skipsWorktree }) =>
      privateEntries.get(rawPath)?.mode !== mode && !skipsWorktree && !excluded.has(decodeRawPath(rawPath)),
  );
  await removeIndexEntries(
    checkout,
    [...privateEntries.keys()].filter((rawPath) => !agentEntries.has(rawPath)),
  );
  await setIndexEntries(checkout, [
    ...addedFiles.map((entry) => ({ ...entry, id: getPlaceholderId(checkout) })),
    ...submodules.filter(({ rawPath, id }) => privateEntries.get(rawPath)?.id !== id),
  ]);
  const sparseFiles = files.filter(({ skipsWorktree }) => skipsWorktree);
  return {
    sparsePaths: new Set(sparseFiles.map(({ rawPath }) => decodeRawPath(rawPath))),
    hasSubmodules: submodules.length > 0,
  };
}

/** Returns the unmerged paths that the agent has resolved with `git add`, `git rm` or `git checkout`. */
export async function listResolvedPaths(site: Site): Promise<string[]> {
  const context = getAgentGitContext(site, site.root);
  const listing = await tryReadAgentGit((signal) => git(context, ["ls-files", "-z", "--resolve-undo"], { signal }));
  return records(listing ?? "").map((record) => record.slice(record.indexOf("\t") + 1));
}
