import { existsSync, mkdirSync } from "node:fs";
import { realpath, rename } from "node:fs/promises";
import { join } from "node:path";
import type { EventBody } from "../../shared/events.ts";
import type { Check } from "../../shared/evidence.ts";
import { trackReads } from "../files/read-tracker.ts";
import { allEnded } from "../files/together.ts";
import { copyEntry, entriesOf, inspect, removeTree, staysInside } from "../files/tree.ts";
import { listModifiedPaths, listStrays, resetCheckout, resetTracked } from "../git/checkout.ts";
import { readGitConfig } from "../git/config.ts";
import { computeConversionKey } from "../git/drivers.ts";
import { treeOf } from "../git/facts.ts";
import { encodeRawPath, getPlaceholderId, updateIndex } from "../git/index-entries.ts";
import type { UnmarkedConflict } from "../git/merge.ts";
import { Outline } from "../git/outline.ts";
import { type RefMap, type Repository, readRefMap, repositoryAt } from "../git/repository.ts";
import { runShell } from "../process/shell.ts";
import { type Site, sideFolders } from "../process/site.ts";
import type { Project } from "../project/project.ts";
import { publishDownloadCache, restoreDownloadCache } from "./download-cache.ts";
import { initializeGitDir } from "./git-archive.ts";
import { computeHistoryKey, hashValues, listCopySources } from "./inputs.ts";
import { canReuseInstallation, computeManifestsKey, digestOf, type SetupInputs } from "./installed.ts";
import { checkOutSubmodules, getSubmoduleCheckout } from "./submodules.ts";
import { EMPTY, type Workspace } from "./workspace.ts";

export interface PrepareOptions {
  project: Project;
  commit: string;
  /** The full name of the branch that is checked out. */
  branch: string;
  /** Where `branch` points. Default: `commit`. With its parent, the change of `commit` appears as staged. */
  branchCommit?: string;
  /** The user's refs. */
  refs: RefMap;
  /** The workspace already holds the commit, with ignored files worth keeping, such as a build. */
  resting?: boolean;
  /** Null for a project that needs none. Without it, what is installed stays as it is. */
  setup?: SetupOptions | null;
  /** The checks come next, so they must find exactly what `setup` leaves in a fresh clone. */
  isForChecks?: boolean;
  /** A turn comes next. `directory` is the task's, and `conflicts` appear as unmerged paths. */
  task?: { directory: string; conflicts: UnmarkedConflict[] };
}

export interface SetupOptions {
  command: string;
  /** The result of `computeEnvironmentKey`. */
  environmentKey: string;
  site: Site;
  emit(event: EventBody): void;
  /** Selects the files whose reads are recorded, so that a commit which differs only in unread ones needs no `setup`. */
  tracksPath?(path: string): boolean;
  /** The commit is a variant of a task's commit for the gate's own use, and may reuse an installation in that way. */
  isVariant?: boolean;
}

/** Checks a commit out in `workspace` for a turn, the checks or the judge. Returns the run of `setup` if that failed. */
export async function prepare(
  workspace: Workspace,
  options: PrepareOptions,
  signal: AbortSignal,
): Promise<Check | null> {
  const { project, commit, setup } = options;
  const { repository } = project;
  workspace.resting = null;
  const outline = await Outline.read(repository, commit, signal);
  workspace.outline = outline;

  const inputs: SetupInputs | undefined | null = setup && {
    environmentKey: hashValues(setup.command, setup.environmentKey),
    tree: await treeOf(repository, commit),
    manifestsKey: computeManifestsKey(outline),
    historyKey: computeHistoryKey({ ...options, commit: options.branchCommit ?? commit }),
  };
  const reuse = { isResting: options.resting ?? false, isVariant: setup?.isVariant ?? false, outline, repository };
  const isStale = inputs !== undefined && !(await canReuseInstallation(workspace, inputs, reuse));
  if (isStale) await workspace.record({ installed: null });

  const { temp, copies, cache } = sideFolders(workspace.meta);
  // Checks run a task's code, which must leave nothing for the next task's. Before `setup`, the cache is restored.
  const dropsCache = workspace.kind === "check" && !setup && !workspace.contents.installed;
  const needsCheckout = isStale || !options.resting || !existsSync(workspace.root);
  await allEnded([
    needsCheckout && checkOutCommit(workspace, repository, outline, signal),
    ...[temp, copies, ...(dropsCache ? [cache] : [])].map(removeTree),
  ]);
  // A task may have deleted the project's folder.
  mkdirSync(join(workspace.root, project.subdir), { recursive: true });
  await copyFiles(workspace, project, outline);
  await initializeGitDirs(workspace, options);
  if (!setup || !inputs || workspace.contents.installed) return null;
  return runSetup(workspace, { ...options, setup }, outline, inputs, signal);
}

/** Makes `workspace` a clean checkout of the commit of `outline`, except for what is installed in it. */
async function checkOutCommit(
  workspace: Workspace,
  repository: Repository,
  outline: Outline,
  signal: AbortSignal,
): Promise<void> {
  const checkout = workspace.checkout(repository);
  const attributes = hashValues(outline.attributes, computeConversionKey(await readGitConfig(repository), repository));
  const reset = async () => {
    const keptPaths = workspace.contents.installed?.paths ?? [];
    mkdirSync(workspace.meta, { recursive: true });
    await allEnded([resetCheckout(checkout, outline, keptPaths, signal), removeTree(join(workspace.root, ".git"))]);
    const submodules = await checkOutSubmodules(workspace, repository, outline, { prefix: "", keptPaths }, signal);
    await workspace.record({ attributes, identity: workspace.identity(), submodules });
  };

  if (inspect(workspace.root)?.isDirectory() === false) await removeTree(workspace.root);
  // Git does not rewrite an unchanged file whose attributes or filters have changed.
  if (attributes !== workspace.contents.attributes) await removeTree(checkout.index);
  try {
    await reset();
  } catch {
    // The last user may have left what git cannot remove, such as a read-only directory, or the index may be damaged.
    signal.throwIfAborted();
    await workspace.record(EMPTY);
    await Promise.all([removeTree(workspace.root), removeTree(workspace.meta)]);
    await reset();
  }
}

/** Copies the files that `copy` names. A symlink's content is copied, so that no write can go back through it. */
async function copyFiles(workspace: Workspace, project: Project, outline: Outline): Promise<void> {
  const canWrite = (path: string) => !outline.has(path) && staysInside(workspace.root, path);
  const copied = (await listCopySources(project)).filter(canWrite);
  for (const path of workspace.contents.copied.filter(canWrite)) await removeTree(join(workspace.root, path));
  await workspace.record({ copied });
  for (const path of copied) {
    await copyEntry(await realpath(join(project.repository.root, path)), join(workspace.root, path));
  }
}

/** Creates the `.git` of the workspace and of each submodule that is checked out. */
async function initializeGitDirs(workspace: Workspace, options: PrepareOptions): Promise<void> {
  const { project, commit, branch, task } = options;
  const { installed, copied, submodules } = workspace.contents;
  const archive = task && { directory: task.directory, getContentId: () => treeOf(project.repository, commit) };
  const checkout = workspace.checkout(project.repository);
  const refs = new Map(options.refs).set(branch, options.branchCommit ?? commit);
  const ignoredPaths = [...copied, ...(options.isForChecks ? [] : (installed?.paths ?? []))];
  await initializeGitDir(workspace, checkout, { head: branch, refs, ignoredPaths }, archive);

  const unmergedLines = (task?.conflicts ?? []).flatMap(({ path, unmergedEntries }) => [
    `0 ${getPlaceholderId(checkout)}\t${path}`,
    ...unmergedEntries,
  ]);
  const agentCheckout = { ...checkout, index: join(workspace.root, ".git/index") };
  await updateIndex(agentCheckout, ["--index-info"], unmergedLines.map(encodeRawPath));

  for (const { path, commit, source } of submodules) {
    if (!source || !staysInside(workspace.root, join(path, ".git"))) continue;
    const clone = repositoryAt(source);
    const content = { head: commit, refs: await readRefMap(clone) };
    const submoduleArchive = archive && { ...archive, getContentId: async () => commit };
    await initializeGitDir(workspace, getSubmoduleCheckout(workspace, clone, path), content, submoduleArchive);
  }
}

/** Runs `setup` in a workspace that has nothing installed, and records what it produced and what it read. */
async function runSetup(
  workspace: Workspace,
  options: PrepareOptions & { setup: SetupOptions },
  outline: Outline,
  inputs: SetupInputs,
  signal: AbortSignal,
): Promise<Check | null> {
  const { project, commit, refs } = options;
  const { command, site, emit, tracksPath } = options.setup;
  const checkout = workspace.checkout(project.repository);
  const isUserCommit = commit === refs.get(`refs/heads/${project.target}`);
  if (site.confined && (isUserCommit || workspace.kind === "check")) await restoreDownloadCache(workspace);

  const trackedPaths = tracksPath ? [".", ...outline.folders, ...outline.files().filter(tracksPath)] : [];
  const listReadPaths = trackWorkspaceReads(workspace, trackedPaths);
  const hasReadHistory = trackHistoryReads(workspace);
  const run = await runShell(site, command, { setup: true, limitMs: project.config.check_timeout, signal, emit });
  const readPaths = new Set(listReadPaths());
  const historyKey = hasReadHistory() ? inputs.historyKey : null;
  const passed = run.status === "passed";
  if (site.confined && isUserCommit && passed) await publishDownloadCache(workspace);

  // The next checkout undoes both, so `setup` must then run again.
  const hasEditedFiles = workspace.kind === "check" && (await listModifiedPaths(checkout, signal)).length > 0;
  const hasClonedSubmodule = workspace.contents.submodules.some(
    ({ path, source }) => !source && entriesOf(join(workspace.root, path)).length > 0,
  );
  // What `setup` does to tracked files is not the task's work.
  if (!options.isForChecks) await resetTracked(checkout, commit, signal);
  const paths = (await listStrays(checkout, signal)).filter((path) => !workspace.contents.copied.includes(path));
  const made = { paths, at: Date.now() };
  const isReusable = passed && !hasEditedFiles && !hasClonedSubmodule;
  const source = {
    ...inputs,
    historyKey,
    unreadPaths: trackedPaths.filter((path) => !readPaths.has(path)),
    isReusable,
  };
  await workspace.record({ installed: { ...made, source, digest: isReusable ? await digestOf(workspace, made) : "" } });
  if (!options.isForChecks) await withSubmoduleClones(workspace, () => initializeGitDirs(workspace, options));
  return passed ? null : run;
}

/** Runs `recreateGitDir`, and keeps the clones that `git submodule update --init` has made in the old `.git`. */
async function withSubmoduleClones({ root, meta }: Workspace, recreateGitDir: () => Promise<void>): Promise<void> {
  const [modules, backup] = [join(root, ".git/modules"), join(meta, "modules")];
  if (!staysInside(root, ".git/modules") || !inspect(modules)?.isDirectory()) return recreateGitDir();
  await removeTree(backup);
  await rename(modules, backup);
  await recreateGitDir();
  await rename(backup, modules);
}

/** As `trackReads`, for paths relative to the top of a workspace whose `.git` has just been created. */
function trackWorkspaceReads({ root }: Workspace, paths: string[]): () => string[] {
  const listRead = trackReads(
    paths.map((path) => `${root}/${path}`),
    join(root, ".git/config"),
  );
  return () => listRead().map((path) => path.slice(root.length + 1));
}

/** The returned function tells whether any command has since resolved a ref in `workspace`, HEAD included. */
export function trackHistoryReads(workspace: Workspace): () => boolean {
  const listRead = trackWorkspaceReads(workspace, [".git/packed-refs"]);
  return () => listRead().length > 0;
}
