import { mkdirSync } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { basename, join, relative } from "node:path";
import type { UnmergedWork } from "../../shared/task.ts";
import { syncPath } from "../files/atomic.ts";
import { entriesOf, isPresent, removeTree } from "../files/tree.ts";
import { keep, privateRefs } from "../git/branch.ts";
import type { Checkout } from "../git/checkout.ts";
import { importCommits, type NewBlob } from "../git/import-commits.ts";
import { Outline } from "../git/outline.ts";
import { readRefMap, SYMBOLIC_PREFIX } from "../git/repository.ts";
import { GitError, type GitPlace, git, splitLines } from "../git/run.ts";
import { describeExit, runOwn } from "../process/child.ts";
import type { Site } from "../process/site.ts";
import { getAgentGitContext, tryReadAgentGit } from "./agent-git.ts";
import {
  type ArchivedState,
  commitArchive,
  getArchiveDirectory,
  readArchivedState,
  readBaselineRefs,
} from "./git-archive.ts";
import { findWithheldReason } from "./withheld.ts";
import type { Workspace } from "./workspace.ts";

/** Where git keeps uncommitted changes while `--autostash` is in effect. */
const AUTOSTASH_NAMES = ["MERGE_AUTOSTASH", "rebase-merge/autostash", "rebase-apply/autostash"];

/** A turn that has ended, with its files already snapshotted as `tree`. */
export interface EndedTurn {
  site: Site;
  workspace: Workspace;
  taskDirectory: string;
  /** The task's branch, such as `xone/7-fix`. */
  branch: string;
  turn: number;
  tree: string;
}

type AgentRefs = Omit<ArchivedState, "turn" | "contentId" | "unmergedWork">;

/**
 * Archives the stashes, branches and commits that an agent left in the `.git` of `checkout`, which was checked out at
 * `startCommit`. For the workspace's own repository, those that the turn's commit lacks also get private refs in the
 * user's repository. It is safe to repeat.
 */
export async function saveAgentRefs(ended: EndedTurn, checkout: Checkout, startCommit: string): Promise<void> {
  const { site, workspace, turn, tree } = ended;
  if (!isPresent(join(checkout.root, ".git")) || !workspace.hasGitDirChanged(checkout.root, "refs")) return;
  const directory = getArchiveDirectory(ended.taskDirectory, workspace, checkout);
  const stagingDirectory = `${directory}.next`;
  await removeTree(stagingDirectory);
  mkdirSync(join(stagingDirectory, "objects/pack"), { recursive: true });

  const submodulePath = relative(workspace.root, checkout.root);
  const context = getAgentGitContext(site, checkout.root, [`${stagingDirectory}/`]);
  const refs = await tryReadAgentGit(async (signal) => {
    const earlierMergedIds = readArchivedState(directory)?.mergedIds ?? [];
    const refs = await readAgentRefs(context, checkout, `refs/heads/${ended.branch}`, earlierMergedIds, signal);
    await exportObjects(context, checkout, { refs, startCommit, stagingDirectory }, signal);
    return refs;
  });
  if (!refs) {
    await removeTree(stagingDirectory);
    return storeUnreadableGitDir(ended, checkout, `${directory}-turn-${turn}`);
  }

  const unmerged = listUnmergedCommits(refs);
  const importedRefs =
    submodulePath === "" ? await importAsPrivateRefs(ended, checkout, startCommit, stagingDirectory, unmerged) : [];
  const location = submodulePath === "" ? "" : ` in the submodule ${submodulePath}`;
  const unmergedWork = unmerged.flatMap(({ description }, index): UnmergedWork[] =>
    description === null ? [] : [{ description: description + location, ref: importedRefs[index] ?? null }],
  );
  const contentId = submodulePath === "" ? tree : startCommit;
  await commitArchive(stagingDirectory, directory, { ...refs, turn, contentId, unmergedWork });
}

/** Reads what differs from the refs that the repository was given. `taskRef` is the full name of the task's branch. */
async function readAgentRefs(
  context: GitPlace,
  checkout: Checkout,
  taskRef: string,
  earlierMergedIds: string[],
  signal: AbortSignal,
): Promise<AgentRefs> {
  const readLines = async (args: string[], input: string[] = []) =>
    splitLines(await git(context, args, { stdin: input.map((line) => `${line}\n`).join(""), signal }));
  const [allRefs, branchName, [headId = "", ...autostashIds]] = await Promise.all([
    readRefMap(context, [], signal),
    git(context, ["symbolic-ref", "--quiet", "HEAD"], { accept: [1], signal }),
    readLines(["cat-file", "--batch-check=%(objectname)"], ["HEAD", ...AUTOSTASH_NAMES]),
  ]);
  const head = branchName || headId;
  const isObjectId = (value: string) => /^[0-9a-f]+$/.test(value);

  const stashArgs = ["log", "--walk-reflogs", "--no-show-signature", "--format=%H %gs", "refs/stash", "--"];
  const stashLines = [
    ...autostashIds.filter(isObjectId).map((id) => `${id} autostash`),
    ...(allRefs.has("refs/stash") ? await readLines(stashArgs) : []),
  ];
  const stash = stashLines.map((line) => ({ id: line.replace(/ .*/, ""), message: line.replace(/^\S* /, "") }));

  const baseline = readBaselineRefs(checkout);
  const directRefs = [...allRefs].filter(([name, id]) => name !== "refs/stash" && !id.startsWith(SYMBOLIC_PREFIX));
  const isRemoteTracking = (name: string) => name.startsWith("refs/remotes/");
  const refs = directRefs
    .map(([name, id]) => ({ name, id, userValue: baseline.get(name) ?? null }))
    .filter(({ name, id, userValue }) => !isRemoteTracking(name) && (id !== userValue || name === taskRef));

  const foreignIds = [...baseline.values(), ...directRefs.flatMap(([name, id]) => (isRemoteTracking(name) ? id : []))];
  const history = await readLines(
    ["rev-list", "--ignore-missing", "--parents", "--all", "--reflog", "--stdin"],
    [...stash.map(({ id }) => id), ...new Set(foreignIds.filter(isObjectId).map((id) => `^${id}`))],
  );
  const parentsById = new Map(history.map((line) => line.split(" ")).map(([id = "", ...parents]) => [id, parents]));
  const parentIds = new Set([...parentsById.values()].flat());
  const tips = [...parentsById.keys()].filter((id) => !parentIds.has(id) && !stash.some((entry) => entry.id === id));

  const mergedAncestry = new Set([headId, ...earlierMergedIds]);
  for (const id of mergedAncestry) for (const parent of parentsById.get(id) ?? []) mergedAncestry.add(parent);
  const isMerged = (id: string) => mergedAncestry.has(id) || !parentsById.has(id);
  return { head, refs, stash, tips, mergedIds: [...new Set([...refs.map(({ id }) => id), ...tips])].filter(isMerged) };
}

/** Packs into `stagingDirectory` what `refs` need beyond `startCommit`, with the agent's Git LFS objects. */
async function exportObjects(
  context: GitPlace,
  { repository }: Checkout,
  { refs, startCommit, stagingDirectory }: { refs: AgentRefs; startCommit: string; stagingDirectory: string },
  signal: AbortSignal,
): Promise<void> {
  const detachedHead = refs.head.startsWith("refs/") ? [] : [refs.head];
  const ids = [...[...refs.refs, ...refs.stash].map(({ id }) => id), ...refs.tips, ...detachedHead];
  if (ids.every((id) => id === startCommit)) return;

  const gitDir = await git(context, ["rev-parse", "--absolute-git-dir"], { signal });
  const packDirectory = join(stagingDirectory, "objects/pack");
  const env = {
    ...context.env,
    GIT_OBJECT_DIRECTORY: join(stagingDirectory, "objects"),
    GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(join(gitDir, "objects")),
  };
  const args = ["pack-objects", "--quiet", "--revs", "--non-empty", "--missing=allow-any", join(packDirectory, "pack")];
  await git({ ...context, env }, args, { stdin: `${ids.join("\n")}\n^${startCommit}\n`, signal });

  // The agent can store any content under any id, so the ids are computed again from the content.
  const paths = entriesOf(packDirectory).map(({ name }) => join(packDirectory, name));
  for (const path of paths.filter((path) => !path.endsWith(".pack"))) await rm(path);
  for (const path of paths.filter((path) => path.endsWith(".pack"))) {
    await git(repository, ["index-pack", "--fsck-objects", path], { signal });
    await Promise.all([path, packDirectory].map(syncPath));
  }

  if (refs.stash.length + refs.tips.length === 0 || !isPresent(join(gitDir, "lfs/objects"))) return;
  mkdirSync(join(stagingDirectory, "lfs"));
  const command = ["cp", "-R", join(gitDir, "lfs/objects"), join(stagingDirectory, "lfs")];
  const copy = await runOwn({ command, cwd: "/", env: context.baseEnv, within: context.within, signal });
  if (copy.code !== 0) throw new GitError(`cp ${describeExit(copy)}: ${copy.stderr.trim()}`);
}

interface UnmergedCommit {
  kind: "stash" | "branch" | "commit";
  id: string;
  /** Null for a commit that the agent abandoned, as by `git commit --amend`. It is stored but not reported. */
  description: string | null;
}

function listUnmergedCommits({ refs, stash, tips, mergedIds }: AgentRefs): UnmergedCommit[] {
  const unmergedRefs = refs.filter(({ id }) => !mergedIds.includes(id));
  const abandonedIds = tips.filter((id) => !mergedIds.includes(id) && !refs.some((ref) => ref.id === id));
  return [
    ...stash.map(({ id }, index): UnmergedCommit => ({ kind: "stash", id, description: `stash@{${index}}` })),
    ...unmergedRefs.map(
      ({ id, name }): UnmergedCommit => ({ kind: "branch", id, description: name.replace("refs/heads/", "branch ") }),
    ),
    ...abandonedIds.map((id): UnmergedCommit => ({ kind: "commit", id, description: null })),
  ];
}

/** Copies `commits` into the user's repository without the files that must be withheld. Returns the ref of each. */
async function importAsPrivateRefs(
  { branch, workspace }: EndedTurn,
  { repository }: Checkout,
  startCommit: string,
  archiveDirectory: string,
  commits: UnmergedCommit[],
): Promise<string[]> {
  if (commits.length === 0) return [];
  const prefix = privateRefs(branch);
  const getRefName = ({ kind, id }: UnmergedCommit) => `${kind}-${id.slice(0, 12)}`;
  const existingRefs = await readRefMap(repository, [prefix]);
  const missing = commits.filter((commit) => !existingRefs.has(prefix + getRefName(commit)));
  if (missing.length > 0) {
    const start = await Outline.read(repository, startCommit);
    const shouldOmit = ({ id, path, size, prefix }: NewBlob) =>
      (workspace.contents.copied.includes(path) || findWithheldReason(path, size, () => prefix) !== null) &&
      !start.has(path) &&
      !start.hasBlob(id);
    const tips = missing.map(({ id }) => id);
    const importedIds = await importCommits(repository, join(archiveDirectory, "objects"), tips, shouldOmit);
    for (const [index, commit] of missing.entries()) {
      await keep(repository, branch, getRefName(commit), importedIds[index] ?? commit.id);
    }
  }
  return commits.map((commit) => prefix + getRefName(commit));
}

/** Moves a `.git` that git cannot read into `directory`, since it may still contain the agent's work. */
async function storeUnreadableGitDir({ turn, tree }: EndedTurn, checkout: Checkout, directory: string): Promise<void> {
  const stagingDirectory = `${directory}.next`;
  mkdirSync(stagingDirectory, { recursive: true });
  const description = `an unreadable .git of turn ${turn}, in git/${basename(directory)} of the task's directory`;
  const state = { turn, contentId: tree, head: "", refs: [], stash: [], tips: [], mergedIds: [] };
  await commitArchive(stagingDirectory, directory, { ...state, unmergedWork: [{ description, ref: null }] });
  await rename(join(checkout.root, ".git"), join(directory, "git-dir"));
}
