import { measureDiskUsage } from "../files/disk-usage.ts";
import { removeTree } from "../files/tree.ts";
import { isInUse, privateRefs } from "../git/branch.ts";
import { IDENTITY } from "../git/commit.ts";
import { deleteUnusedPins } from "../git/pins.ts";
import { findRepository, isAncestor, type Repository, readRefs } from "../git/repository.ts";
import { git, splitLines } from "../git/run.ts";
import { openRepository } from "../project/project.ts";
import type { Queue } from "../queue/queue.ts";
import type { Store } from "../store/store.ts";
import type { TaskRecord } from "../store/tasks.ts";
import type { Candidate } from "./item.ts";

type Parts = { store: Store; queue: Queue };

/** Tasks discarded before `time`, with their branches. A branch that holds anything of the person's keeps its task. */
export async function* discardedTasks({ store, queue }: Parts, time: Date): AsyncGenerator<Candidate> {
  for (const id of store.waste.discardedBefore(time)) {
    const task = store.tasks.find(id);
    if (!task || queue.slots.has(id)) continue;
    // Before its first turn a task has no branch, and one of that name is somebody else's.
    const repository = task.head === null ? null : await openRepository(task).catch(() => null);
    const refs = repository
      ? await refsOf(repository, [`refs/heads/${task.branch}`, privateRefs(task.branch)])
      : new Map<string, string>();
    const folder = queue.folderOf(task);
    const waiting = store.tasks.successors(id).find(({ state, landed }) => state !== "discarded" && landed === null);
    yield {
      kind: "task",
      task: id,
      description: task.title,
      withheld: [...task.withheld.map(({ path }) => path), ...task.unmergedWork.map(({ description }) => description)],
      bytes: store.waste.bytesOf(id) + (await measureDiskUsage([folder])),
      kept: waiting
        ? `Task ${waiting.id} comes after it`
        : repository && (await whyBranchStays(store, repository, task, refs)),
      async remove() {
        if (!store.write(() => store.waste.deleteDiscarded(id, task.changedAt))) return "It was restored";
        if (repository) await deleteRefs(repository, refs);
        await removeTree(folder);
        return null;
      },
    };
  }
}

async function whyBranchStays(store: Store, repository: Repository, task: TaskRecord, refs: Map<string, string>) {
  const tip = refs.get(`refs/heads/${task.branch}`);
  if (await isInUse(repository, task.branch)) return "Its branch is checked out";
  if (store.waste.isTargetOfLiveTask(task.branch)) return "Another task starts from its branch";
  const known = [undefined, task.head, refs.get(`${privateRefs(task.branch)}published`)];
  if (!known.includes(tip)) return "Its branch has commits that xone did not make";
  const [userCommit] = await listUnsharedUserCommits(repository, task, refs);
  return userCommit
    ? `Only its branch has your commit ${userCommit.slice(0, 12)}. Put that on a branch of yours first`
    : null;
}

/** Returns the commits that the user made on the branch of `task`, and that no ref outside xone's own contains. */
async function listUnsharedUserCommits(
  repository: Repository,
  task: TaskRecord,
  refs: Map<string, string>,
): Promise<string[]> {
  const adoptedCommits = [...refs].flatMap(([name, id]) =>
    name.startsWith(`${privateRefs(task.branch)}person-`) ? id : [],
  );
  if (adoptedCommits.length === 0) return [];
  const userRefs = ["--exclude=refs/xone/*", "--exclude=refs/heads/xone/*", "--glob=refs/*"];
  const args = ["rev-list", "--no-commit-header", "--format=%H %ce", ...adoptedCommits, "--not", ...userRefs];
  const commits = splitLines(await git(repository, args)).map((line) => line.split(" "));
  return commits.flatMap(([id = "", committerEmail]) => (committerEmail === IDENTITY.email ? [] : id));
}

/** Deletes, in each project's repository, the refs that hold a base which no task needs any more. */
export async function deleteUnusedBaseRefs({ store }: Parts): Promise<void> {
  for (const { folder } of store.projects.all()) {
    const found = await findRepository(folder).catch(() => null);
    if (found) await deleteUnusedPins(found.repository, () => store.waste.listPinnedCommits());
  }
}

/** The checkpoints of done tasks whose work is in their target, by a landing or by a merge. */
export async function* mergedCheckpoints({ store }: Parts): AsyncGenerator<Candidate> {
  for (const id of store.waste.doneWithCheckpoints()) {
    const task = store.tasks.find(id);
    const repository = task && (await openRepository(task).catch(() => null));
    if (!task?.head || !repository) continue;
    if (!(await isAncestor(repository, task.landed ?? task.head, `refs/heads/${task.target}`))) continue;
    const names = store.points.list(id).flatMap(({ kind, name }) => (kind === "checkpoint" ? name : []));
    const refs = await refsOf(repository, [`${privateRefs(task.branch)}checkpoints-*`]);
    yield {
      kind: "checkpoints",
      task: id,
      description: `${names.length} of "${task.title}", which is in ${task.target}`,
      bytes: null,
      kept: null,
      async remove() {
        if (store.tasks.find(id)?.changedAt !== task.changedAt) return "The task was taken up again";
        store.write(() => store.waste.deleteCheckpoints(id, names));
        await deleteRefs(repository, refs);
        return null;
      },
    };
  }
}

async function refsOf(repository: Repository, patterns: string[]): Promise<Map<string, string>> {
  return new Map([...(await readRefs(repository, patterns))].map(([name, { id }]) => [name, id]));
}

/** Fails if any has moved since it was read. */
async function deleteRefs(repository: Repository, refs: Map<string, string>): Promise<void> {
  await git(repository, ["update-ref", "--stdin"], {
    stdin: [...refs].map(([name, id]) => `delete ${name} ${id}\n`).join(""),
  });
}
