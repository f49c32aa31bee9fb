import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { cp, rename } from "node:fs/promises";
import { dirname, join, relative } from "node:path";
import * as z from "zod";
import { UnmergedWork } from "../../shared/task.ts";
import { syncPath, writeAtomic } from "../files/atomic.ts";
import { entriesOf, removeTree } from "../files/tree.ts";
import type { Checkout } from "../git/checkout.ts";
import { IDENTITY } from "../git/commit.ts";
import type { RefMap } from "../git/repository.ts";
import { createWorkspaceGitDir, type GitDirContent } from "../git/workspace-git-dir.ts";
import type { Workspace } from "./workspace.ts";

const STATE_FILE = "state.json";

/** What an agent left in the `.git` of its workspace or of a submodule. The objects are in a pack beside this file. */
const ArchivedState = z.object({
  turn: z.int(),
  /** Identifies the files at the end of that turn: the task's tree, or the commit that a submodule's files came from. */
  contentId: z.string(),
  /** The full name of the branch that was checked out, or a commit id. */
  head: z.string(),
  /** The refs that the agent created or moved. `userValue` is what the workspace was given for the same name. */
  refs: z.array(z.object({ name: z.string(), id: z.string(), userValue: z.string().nullable() })),
  /** Newest first. */
  stash: z.array(z.object({ id: z.string(), message: z.string() })),
  /** The agent's commits that have no child, including those that only a reflog names. */
  tips: z.array(z.string()),
  /** Those of `refs` and `tips` whose content has been part of a turn's commit, or that the agent did not write. */
  mergedIds: z.array(z.string()),
  unmergedWork: z.array(UnmergedWork),
});
export type ArchivedState = z.infer<typeof ArchivedState>;

/** Returns the directory of `taskDirectory` that archives the repository of `checkout` in `workspace`. */
export function getArchiveDirectory(taskDirectory: string, workspace: Workspace, checkout: Checkout): string {
  const path = relative(workspace.root, checkout.root);
  const name = path === "" ? "root" : `submodule-${createHash("sha256").update(path).digest("hex").slice(0, 16)}`;
  return join(taskDirectory, "git", name);
}

export function readArchivedState(directory: string): ArchivedState | null {
  const file = join(directory, STATE_FILE);
  return existsSync(file) ? ArchivedState.parse(JSON.parse(readFileSync(file, "utf8"))) : null;
}

/** Adds `state` to `stagingDirectory`, and durably replaces `directory` with that. */
export async function commitArchive(stagingDirectory: string, directory: string, state: ArchivedState): Promise<void> {
  await writeAtomic(join(stagingDirectory, STATE_FILE), JSON.stringify(state));
  await removeTree(directory);
  await rename(stagingDirectory, directory);
  await Promise.all([directory, dirname(directory)].map(syncPath));
}

/** Returns the stashes and branches in all archives of `taskDirectory` that no commit of the task contains. */
export function listUnmergedWork(taskDirectory: string): UnmergedWork[] {
  const parent = join(taskDirectory, "git");
  const names = entriesOf(parent).flatMap(({ name }) => (name.endsWith(".next") ? [] : name));
  return names.sort().flatMap((name) => readArchivedState(join(parent, name))?.unmergedWork ?? []);
}

const getBaselinePath = ({ index }: Checkout): string => `${index}.refs`;

/** Returns the refs that the `.git` of `checkout` was given. It is empty for a repository that the agent created. */
export function readBaselineRefs(checkout: Checkout): RefMap {
  try {
    return new Map(JSON.parse(readFileSync(getBaselinePath(checkout), "utf8")));
  } catch {
    return new Map();
  }
}

/**
 * Creates the `.git` of `checkout` from `content`. With `task`, it adds the stashes, branches and commits that the
 * task's earlier turns left. `task.getContentId` identifies the files of `checkout`, as `ArchivedState` does.
 */
export async function initializeGitDir(
  workspace: Workspace,
  checkout: Checkout,
  content: GitDirContent,
  task?: { directory: string; getContentId(): Promise<string> },
): Promise<void> {
  const archive = task && getArchiveDirectory(task.directory, workspace, checkout);
  const state = archive ? readArchivedState(archive) : null;
  const restored = state ? restoreRefs(content, state, state.contentId === (await task?.getContentId())) : content;
  await createWorkspaceGitDir(checkout, restored);
  if (task) {
    mkdirSync(dirname(checkout.index), { recursive: true });
    writeFileSync(getBaselinePath(checkout), JSON.stringify([...content.refs]));
  }
  workspace.markGitDir(checkout.root, { isPristine: !state });
  if (!archive || !state) return;
  for (const name of ["objects", "lfs"].filter((name) => existsSync(join(archive, name)))) {
    await cp(join(archive, name), join(checkout.root, ".git", name), { recursive: true, verbatimSymlinks: true });
  }
}

/**
 * Returns `content` with the refs of `state`. If `hasSameFiles` and the agent had left the task's branch, HEAD and that
 * branch are as it left them. A ref that xone or the user has moved since is restored under a new name.
 */
function restoreRefs(content: GitDirContent, state: ArchivedState, hasSameFiles: boolean): GitDirContent {
  const refs = new Map(content.refs);
  const restoresHead = hasSameFiles && state.head !== content.head;
  for (const { name, id, userValue } of state.refs) {
    const keepsName = name === content.head ? restoresHead : (content.refs.get(name) ?? null) === userValue;
    if (keepsName) refs.set(name, id);
    else if (!state.mergedIds.includes(id)) refs.set(`${name}-turn-${state.turn}`, id);
  }
  if (state.stash[0]) refs.set("refs/stash", state.stash[0].id);
  const reflogs = {
    "refs/stash": formatReflog(state.stash.toReversed()),
    HEAD: formatReflog(state.tips.map((id) => ({ id, message: "commit: in an earlier turn" }))),
  };
  return { ...content, head: restoresHead ? state.head : content.head, refs, reflogs };
}

/** Serializes `entries`, oldest first, in the format of `.git/logs`. */
function formatReflog(entries: { id: string; message: string }[]): string {
  const signature = `${IDENTITY.name} <${IDENTITY.email}> ${Math.floor(Date.now() / 1000)} +0000`;
  const lines = entries.map(({ id, message }, index) => {
    const previousId = entries[index - 1]?.id ?? "0".repeat(id.length);
    return `${previousId} ${id} ${signature}\t${message}\n`;
  });
  return lines.join("");
}
