import { createHash } from "node:crypto";
import { readdirSync } from "node:fs";
import { join, posix } from "node:path";
import { isManifest } from "../config/detect.ts";
import { breather } from "../files/breather.ts";
import { inspect, isPresent, removeTree } from "../files/tree.ts";
import { changedFiles, pathsOf } from "../git/diff.ts";
import { Outline } from "../git/outline.ts";
import type { Repository } from "../git/repository.ts";
import { sideFolders } from "../process/site.ts";
import type { Workspace } from "./workspace.ts";

/** What tools write beside dependencies when they merely run. */
const TOOL_CACHE = /^(\.cache|\.tmp|\.vite|\.vite-temp|\.vitest|__pycache__|.*\.tsbuildinfo|install-state\.gz)$/;

/** What package managers rewrite in their cache when they merely run. */
const BOOKKEEPING =
  /\.meta\/cache\/(go-build|npm\/_(logs|update-notifier.*)|cargo\/(\.[^/]*|\w+\/CACHEDIR\.TAG)|go\/pkg\/mod\/cache\/lock|uv\/(\.lock|interpreter-[^/]*))$/;

const DEPENDENCIES = /(^|\/)(node_modules|\.?venv|\.yarn(\/.*)?|\.pnp\.[^/]*|[^/]*\.egg-info|__pycache__|\.husky\/_)$/;

/** Whether this is a package manager's own, and so never the agent's work. */
export function isDependencyFolder(path: string): boolean {
  return DEPENDENCIES.test(path);
}

/** All that a run of `setup` can depend on. */
export interface SetupInputs {
  /** Covers the command and `computeEnvironmentKey`. */
  environmentKey: string;
  tree: string;
  manifestsKey: string;
  historyKey: string;
}

export function computeManifestsKey(outline: Outline): string {
  return outline.digest(isManifest);
}

/**
 * Returns whether `workspace` holds what `setup` would produce from `inputs`, which are null if there is no `setup`.
 * Two cases may differ in their tree. With `isResting`, an agent continues in its own workspace, and the manifests must
 * be the same. With `isVariant`, `setup` must have read nothing in which the trees differ.
 */
export async function canReuseInstallation(
  workspace: Workspace,
  inputs: SetupInputs | null,
  request: { isResting: boolean; isVariant: boolean; outline: Outline; repository: Repository },
): Promise<boolean> {
  const { installed } = workspace.contents;
  if (!installed || !inputs) return !installed && !inputs;
  const { source } = installed;
  if (!source?.isReusable || source.environmentKey !== inputs.environmentKey || Date.now() < installed.at) return false;
  if (source.manifestsKey !== inputs.manifestsKey) return false;
  if (!request.isResting) {
    if (source.historyKey !== null && source.historyKey !== inputs.historyKey) return false;
    const isSame =
      source.tree === inputs.tree || (request.isVariant && (await differsOnlyInUnreadPaths(source, request)));
    if (!isSame) return false;
  }
  return (await digestOf(workspace, installed).catch(() => null)) === installed.digest;
}

async function differsOnlyInUnreadPaths(
  source: { tree: string; unreadPaths: string[] },
  { outline, repository }: { outline: Outline; repository: Repository },
): Promise<boolean> {
  // `git gc` may have pruned the installed tree.
  const files = await changedFiles(repository, source.tree, outline.commit).catch(() => null);
  if (!files) return false;
  const installedOutline = await Outline.read(repository, source.tree);
  const unreadPaths = new Set(source.unreadPaths);
  const isUnobserved = (path: string): boolean => {
    const wasPresent = path === "." || installedOutline.has(path);
    if (wasPresent && !unreadPaths.has(path)) return false;
    // Adding or deleting a path also changes the listing of its directory.
    return path === "." || (wasPresent && outline.has(path)) || isUnobserved(posix.dirname(path));
  };
  return pathsOf(files).every(isUnobserved);
}

/**
 * Changes when anything that `setup` installed is removed or written, or added to, tool caches aside. Reads no file's
 * content. In a check workspace it covers the package cache too, and removes from that and from tool caches whatever
 * is newer than `at`: checks run a task's code, and must leave nothing for the next task's.
 */
export async function digestOf(workspace: Workspace, { paths, at }: { paths: string[]; at: number }): Promise<string> {
  const strict = workspace.kind === "check";
  const hash = createHash("sha256");
  const breathe = breather();
  const entry = (file: string, within: Role): [string, Role] => {
    const isScratch = within === "cache" ? BOOKKEEPING.test(file) : TOOL_CACHE.test(posix.basename(file));
    return [file, isScratch ? "scratch" : within];
  };
  const pending = paths.map((path) => entry(join(workspace.root, path), "installed"));
  const { cache } = sideFolders(workspace.meta);
  const ownCache = strict && isPresent(cache);
  if (ownCache) pending.push([cache, "cache"]);

  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    const [file, role] = next;
    if (role === "scratch" && !strict) continue;
    const stats = inspect(file);
    if (stats && role !== "installed" && (stats.isDirectory() ? stats.birthtimeMs : stats.ctimeMs) > at) {
      await removeTree(file);
    } else if (stats?.isDirectory()) {
      if (role === "installed") hash.update(`${file}\0${stats.mode}\0`);
      for (const name of readdirSync(file).sort()) pending.push(entry(join(file, name), role));
      await breathe();
    } else if (stats && role !== "scratch") {
      // No program can set ctime back. But pnpm and uv link files from the person's store, and each new link changes it.
      const shared = stats.nlink > 1 && !ownCache;
      hash.update(`${file}\0${stats.mode} ${stats.ino} ${stats.size} ${shared ? stats.mtimeMs : stats.ctimeMs}\0`);
    }
  }
  return hash.digest("hex");
}

/** What is `scratch` is made again when it is missing. */
type Role = "installed" | "cache" | "scratch";
