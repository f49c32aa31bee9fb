import { join, relative } from "node:path";
import { messageOf } from "../../shared/errors.ts";
import type { UnmergedWork, Withheld } from "../../shared/task.ts";
import { inspect, isPresent, staysInside } from "../files/tree.ts";
import { type Checkout, rebuildIndex } from "../git/checkout.ts";
import { commitMessage } from "../git/commit.ts";
import { isIntact } from "../git/damage.ts";
import { treeOf } from "../git/facts.ts";
import { commitOn } from "../git/point.ts";
import type { Repository } from "../git/repository.ts";
import type { Site } from "../process/site.ts";
import type { TaskRecord } from "../store/tasks.ts";
import type { TurnEnd } from "../store/turns.ts";
import { listResolvedPaths, syncAgentIndex } from "../workspace/agent-git.ts";
import { listUnmergedWork } from "../workspace/git-archive.ts";
import { saveAgentRefs } from "../workspace/save-refs.ts";
import { listFilesMovedToIgnoredPaths, type Snapshot, snapshot } from "../workspace/snapshot.ts";
import { type SubmoduleChanges, stageSubmodules } from "../workspace/submodules.ts";
import {
  bringBack,
  describeWithheld,
  formatUnmergedWork,
  keepWithheld,
  type WithheldFile,
} from "../workspace/withheld.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { mend } from "./mend.ts";
import type { Attempt, SavedTurn } from "./ports.ts";
import { siteOf } from "./work.ts";

type Started = TaskRecord & { base: string; head: string };

/**
 * Commits an ended turn's files. Nothing interrupts it, and it is safe to repeat after a crash or a failure: until the
 * store has the result, the workspace is reserved. The commit is on a synced ref before the store names it.
 */
export async function saveTurn(
  attempt: Attempt,
  repository: Repository,
  workspace: Workspace,
  n: number,
  end: TurnEnd,
): Promise<void> {
  const { journal } = attempt;
  const stored = await journal.task();
  const task = { ...stored, base: stored.base ?? stored.origin, head: stored.head ?? stored.origin };
  try {
    const deleted = workspace.wasDeleted();
    const start = deleted ? await lastCheckpoint(attempt, repository, task, n) : task.head;
    const { withheld, unmergedWork, unmarkedConflicts } = task;
    const { tree, isReusable, ...state } = inspect(workspace.root)?.isDirectory()
      ? await readWorkspace(attempt, repository, workspace, task, { n, start })
      : { tree: await treeOf(repository, start), isReusable: false, withheld, unmergedWork, unmarkedConflicts };

    const subject = n === 1 ? task.title : `${task.title} (turn ${n})`;
    const message = commitMessage(subject, { Task: task.id, Turn: n, Outcome: end.outcome });
    const { commit, changes } = await commitOn(
      repository,
      { tree, parent: task.head, message },
      task.branch,
      `turn-${n}`,
    );
    await journal.saveTurn(n, end, { commit, changes, ...state });
    workspace.resting = isReusable ? { taskId: task.id, commit: commit ?? task.head } : null;
  } catch (error) {
    const ending = end.detail === null ? `Turn ${n} completed` : `Turn ${n} was cut: ${end.detail}`;
    const kept = `They are safe in the workspace ${workspace.name}, and a retry commits them`;
    throw new Error(`${ending}. Its files could not be committed: ${messageOf(error)}. ${kept}`, { cause: error });
  }
}

/** Saves the turn that a crash or a failure left in its workspace, if there is one. */
export async function salvage(attempt: Attempt, repository: Repository, otherwise = CRASHED): Promise<void> {
  await mend(attempt, repository);
  const unsaved = await attempt.journal.unsavedTurn();
  if (!unsaved) return;
  const end = unsaved.end ?? otherwise;
  await attempt.journal.endTurn(unsaved.n, end);
  await saveTurn(attempt, repository, attempt.pool.named(unsaved.workspace), unsaved.n, end);
}

const CRASHED: TurnEnd = { outcome: "cut", cause: "crash", detail: "The daemon died during the turn", message: "" };

/** What a turn left. With `isReusable`, the task's next turn can go on in the workspace without a checkout. */
type WorkspaceState = Omit<SavedTurn, "commit" | "changes"> & { tree: string; isReusable: boolean };

/** Snapshots the files of turn `n`, which began at `start`, and stores all that its commit cannot contain. */
async function readWorkspace(
  attempt: Attempt,
  repository: Repository,
  workspace: Workspace,
  task: Started,
  { n, start }: { n: number; start: string },
): Promise<WorkspaceState> {
  const checkout = workspace.checkout(repository);
  const project = { repository, folder: task.project, subdir: relative(task.root, task.project) };
  const site = siteOf(attempt, { project }, workspace);
  const deleted = workspace.wasDeleted();
  const read = () => stageWork(site, workspace, checkout, task.base);
  const rebuildAndRead = () => rebuildIndex(checkout, start).then(read);
  // The index is not synced, so a power cut may have damaged it.
  const { tree, staged, submodules, ...found } = await (deleted || !isPresent(checkout.index)
    ? rebuildAndRead()
    : read().catch(rebuildAndRead));

  const movedFiles = await listFilesMovedToIgnoredPaths(workspace, checkout, start, tree);
  const files = [...found.withheld, ...(submodules?.edits ?? []), ...movedFiles];
  const withheld = await storeWithheldFiles(attempt, workspace, task, files, staged);

  const resolvedPaths = task.unmarkedConflicts.length > 0 ? await listResolvedPaths(site) : [];
  const unmarkedConflicts = task.unmarkedConflicts.filter(({ path }) => !resolvedPaths.includes(path));

  const ended = { site, workspace, taskDirectory: attempt.folder, branch: task.branch, turn: n, tree };
  for (const each of submodules?.checkouts ?? []) await saveAgentRefs(ended, each.checkout, each.commit);
  await saveAgentRefs(ended, checkout, task.head);
  const unmergedWork = [...listUnmergedWork(attempt.folder), ...(submodules?.rejectedUpdates ?? [])];
  await reportUncommittedWork(attempt, task, withheld, unmergedWork);
  const isReusable = !deleted && !submodules?.isLayoutChanged && !found.isSparse;
  return { tree, withheld, unmergedWork, unmarkedConflicts, isReusable };
}

/** Stages in the private index what `git add -A` would stage in the agent's. */
async function stageWork(
  site: Site,
  workspace: Workspace,
  checkout: Checkout,
  base: string,
): Promise<Snapshot & { submodules: SubmoduleChanges | null; isSparse: boolean }> {
  const { copied, submodules: knownSubmodules } = workspace.contents;
  const hasIndexChanged = workspace.hasGitDirChanged(checkout.root, "index");
  const agentIndex = hasIndexChanged ? await syncAgentIndex(site, checkout, copied) : null;
  const hasSubmodules = knownSubmodules.length > 0 || agentIndex?.hasSubmodules;
  const submodules = hasSubmodules ? await stageSubmodules(site, workspace, checkout) : null;
  const isSparse = (agentIndex?.sparsePaths.size ?? 0) > 0;
  return { ...(await snapshot(workspace, checkout, base, agentIndex?.sparsePaths)), submodules, isSparse };
}

/** Copies `files` into the task's directory, with those withheld earlier that are now ignored. Returns them all. */
async function storeWithheldFiles(
  { folder }: Attempt,
  workspace: Workspace,
  task: Started,
  files: WithheldFile[],
  staged: { path: string }[],
): Promise<Withheld[]> {
  const directory = join(folder, "withheld");
  if (workspace.wasDeleted()) {
    // The stored copies are now the only ones.
    const missing = task.withheld.filter(({ path }) => !isPresent(join(workspace.root, path)));
    await bringBack(directory, missing, workspace.root);
  }
  // Git no longer lists one that the agent has since ignored, and it must not be lost for that.
  const listed = new Set([...files, ...staged].map(({ path }) => path));
  const ignored = task.withheld
    .filter(({ path, why }) => why !== "submodule" && !listed.has(path) && staysInside(workspace.root, path))
    .map((entry) => ({ ...entry, file: join(workspace.root, entry.path) }))
    .filter(({ file }) => isPresent(file) && !inspect(file)?.isDirectory());
  await keepWithheld(directory, [...files, ...ignored]);
  return [...files, ...ignored].map(({ path, why }) => ({ path, why }));
}

/** Tells the transcript and the agent about what this turn has newly left out of the commits. */
async function reportUncommittedWork(
  { journal }: Attempt,
  task: Started,
  withheld: Withheld[],
  unmergedWork: UnmergedWork[],
): Promise<void> {
  const knownPaths = new Set(task.withheld.map(({ path }) => path));
  const newFiles = describeWithheld(withheld.filter(({ path }) => !knownPaths.has(path)).slice(0, 20));
  const knownWork = new Set(formatUnmergedWork(task.unmergedWork));
  const newWork = formatUnmergedWork(unmergedWork).filter((text) => !knownWork.has(text));
  const notices = [
    newFiles.length > 0 &&
      `These files are kept out of the commits, so the checks do not see them: ${newFiles.join(", ")}.`,
    newWork.length > 0 &&
      `This work is stored, but is not in the task's files, so the checks do not see it: ${newWork.slice(0, 20).join(", ")}.`,
  ];
  for (const text of notices.filter((notice) => notice !== false)) {
    journal.emit({ type: "notice", text });
    await journal.post("notice", text);
  }
}

async function lastCheckpoint({ journal }: Attempt, repository: Repository, task: Started, n: number) {
  const checkpoints = (await journal.points()).filter(({ name }) => name.startsWith(`${n}.`));
  let checkpoint = checkpoints.pop();
  while (checkpoint && !(await isIntact(repository, checkpoint.commit, task.head))) checkpoint = checkpoints.pop();
  const kept = checkpoint ? `Its last checkpoint, ${checkpoint.name}, is kept.` : "It had no checkpoint to keep.";
  journal.emit({ type: "notice", text: `The workspace of turn ${n} was deleted. ${kept}` });
  return checkpoint?.commit ?? task.head;
}
