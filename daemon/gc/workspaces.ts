import { readdir } from "node:fs/promises";
import { join, relative } from "node:path";
import { formatLargestFiles, measureDiskUsage } from "../files/disk-usage.ts";
import { removeTree, staysInside } from "../files/tree.ts";
import { placeOf } from "../git/checkout.ts";
import { decodeRawPath, readIndexEntries } from "../git/index-entries.ts";
import { git, records } from "../git/run.ts";
import { sideFolders, siteAt } from "../process/site.ts";
import { openRepository } from "../project/project.ts";
import type { Parts } from "../runner/parts.ts";
import type { ProjectRecord } from "../store/projects.ts";
import type { TaskRecord } from "../store/tasks.ts";
import { getAgentGitContext, tryReadAgentGit } from "../workspace/agent-git.ts";
import { DOWNLOAD_CACHE_NAME, withDownloadCacheLock } from "../workspace/download-cache.ts";
import type { Pool } from "../workspace/pool.ts";
import { EMPTY, type Workspace } from "../workspace/workspace.ts";
import type { Candidate } from "./item.ts";

const IN_USE = "It is in use. Stop its task first";

interface WorkspaceGcOptions {
  pool: Pool;
  /** Then projects with queued tasks are included, and so are the ignored files beside an uncommitted turn. */
  isDiskFull: boolean;
  /** Tasks that this run of `gc` deletes. Their uncommitted turns are not kept. */
  expiredTaskIds: number[];
}

/** Yields the workspaces and download caches of projects that have nothing queued or running. */
export async function* listIdleWorkspaces(services: Parts, options: WorkspaceGcOptions): AsyncGenerator<Candidate> {
  const { store, paths } = services;
  for (const project of store.projects.all()) {
    if (!options.isDiskFull && store.waste.hasWorkAhead(project.id)) continue;
    const directory = join(paths.workspaces, String(project.id));
    const names = await readdir(directory).catch((): string[] => []);
    for (const name of new Set(names.flatMap((name) => /^(agent|check|base)-\d+/.exec(name)?.[0] ?? []))) {
      yield await createWorkspaceCandidate(services, options, project, name);
    }
    if (!names.includes(DOWNLOAD_CACHE_NAME)) continue;
    const cache = join(directory, DOWNLOAD_CACHE_NAME);
    yield {
      kind: "workspace",
      task: null,
      description: `download cache of ${project.folder}`,
      bytes: await measureDiskUsage([cache]),
      kept: null,
      remove: () => withDownloadCacheLock(cache, () => removeTree(cache)).then(() => null),
    };
  }
}

async function createWorkspaceCandidate(
  services: Parts,
  { pool, isDiskFull, expiredTaskIds }: WorkspaceGcOptions,
  project: ProjectRecord,
  name: string,
): Promise<Candidate> {
  const { store } = services;
  const workspace = pool.named(`${project.id}/${name}`);
  const findUnsavedTask = () => store.tasks.find(store.turns.findUnsavedTaskId(workspace.name) ?? 0);
  const unsavedTask = findUnsavedTask();
  const keptTask = unsavedTask && !expiredTaskIds.includes(unsavedTask.id) ? unsavedTask : null;
  const isInUse = () => pool.isHeld(workspace) || services.queue.slots.has(findUnsavedTask()?.id ?? 0);
  const disposablePaths =
    keptTask && isDiskFull && !isInUse() ? await listDisposablePaths(services, workspace, keptTask) : null;

  const largestFiles = isDiskFull ? formatLargestFiles(workspace.root) : [];
  const subject = `${disposablePaths ? "ignored files in " : ""}${name}${largestFiles.length > 0 ? `, with ${largestFiles.join(", ")},` : ""}`;
  const keptForTurn = keptTask && !disposablePaths ? "It holds a turn that is not committed" : null;
  return {
    kind: "workspace",
    task: null,
    description: `${subject} of ${project.folder}`,
    bytes: await measureDiskUsage(disposablePaths ?? [workspace.root, workspace.meta]),
    kept: isInUse() ? IN_USE : keptForTurn,
    async remove() {
      const current = findUnsavedTask();
      if (isInUse() || current?.id !== unsavedTask?.id || current?.changedAt !== unsavedTask?.changedAt) return IN_USE;
      using _ = pool.hold(workspace);
      workspace.resting = null;
      for (const path of disposablePaths ?? [workspace.root]) await removeTree(path);
      if (disposablePaths) return null;
      // Its cache may be what fills the disk, and recording needs space.
      await removeTree(workspace.meta);
      await workspace.record(EMPTY);
      await removeTree(workspace.meta);
      return null;
    },
  };
}

/** Returns what the commit of the uncommitted turn of `task` would not keep: ignored files, caches and temporary files. */
async function listDisposablePaths(
  { config, paths }: Parts,
  workspace: Workspace,
  task: TaskRecord,
): Promise<string[]> {
  const { temp, cache } = sideFolders(workspace.meta);
  const repository = await openRepository(task).catch(() => null);
  if (!repository) return [temp, cache];
  const project = { repository, folder: task.project, subdir: relative(task.root, task.project) };
  const site = siteAt({ workspace, project, readable: [], config: config.current, paths });
  const agentEntries = await tryReadAgentGit((signal) => readIndexEntries(getAgentGitContext(site, site.root), signal));
  const keptPaths = new Set([
    ...[...(agentEntries?.keys() ?? [])].map(decodeRawPath),
    ...task.withheld.map(({ path }) => path),
  ]);
  const args = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard"];
  const ignoredPaths = records(await git(placeOf(workspace.checkout(repository)), args).catch(() => ""));
  const isDisposable = (path: string) =>
    !path.endsWith("/") && !keptPaths.has(path) && staysInside(workspace.root, path);
  return [temp, cache, ...ignoredPaths.filter(isDisposable).map((path) => join(workspace.root, path))];
}
