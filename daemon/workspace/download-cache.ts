import { chmodSync, constants, mkdirSync, readdirSync, readlinkSync, symlinkSync, writeFileSync } from "node:fs";
import { copyFile, utimes } from "node:fs/promises";
import { dirname, join } from "node:path";
import PQueue from "p-queue";
import { breather } from "../files/breather.ts";
import { inspect, isPresent, removeTree } from "../files/tree.ts";
import { sideFolders } from "../process/site.ts";
import type { Workspace } from "./workspace.ts";

/** The name of a project's download cache, which is beside its workspaces. */
export const DOWNLOAD_CACHE_NAME = "downloads";

const locks = new Map<string, PQueue>();

/** Runs `work` with exclusive access to the download cache in `directory`. */
export function withDownloadCacheLock<T>(directory: string, work: () => Promise<T>): Promise<T> {
  return locks.getOrInsertComputed(directory, () => new PQueue({ concurrency: 1 })).add(work);
}

function getCachePaths({ root, meta }: Workspace) {
  const directory = join(dirname(root), DOWNLOAD_CACHE_NAME);
  return {
    directory,
    shared: join(directory, "cache"),
    /** Absent while `shared` is being written, so that a crash leaves no partial package in use. */
    completeMarker: join(directory, "complete"),
    private: sideFolders(meta).cache,
    /** Its change time is when the private and the shared cache were last equal. */
    syncMarker: join(meta, "cache-synced"),
  };
}

/**
 * Makes the package cache of `workspace` a copy of its project's download cache. This drops whatever a task's code has
 * written there, and keeps the downloads of the user's own commits.
 */
export function restoreDownloadCache(workspace: Workspace): Promise<void> {
  const paths = getCachePaths(workspace);
  return withDownloadCacheLock(paths.directory, async () => {
    const startEmpty = () => removeTree(paths.private);
    if (isPresent(paths.completeMarker))
      await mirrorCache(paths.shared, paths.private, paths.syncMarker).catch(startEmpty);
    else await startEmpty();
  });
}

/** Makes the package cache of `workspace` its project's download cache. Only the user's code may have written to it. */
export function publishDownloadCache(workspace: Workspace): Promise<void> {
  const paths = getCachePaths(workspace);
  return withDownloadCacheLock(paths.directory, async () => {
    if (!isPresent(paths.completeMarker)) await removeTree(paths.shared);
    await removeTree(paths.completeMarker);
    try {
      await mirrorCache(paths.private, paths.shared, paths.syncMarker);
      writeFileSync(paths.completeMarker, "");
    } catch {
      // The cache only saves time, and the failure may be a full disk.
      await removeTree(paths.directory);
    }
  });
}

/** Makes the directory `destination` equal to `source`. Skips files that neither side has changed since `syncMarker`. */
async function mirrorCache(source: string, destination: string, syncMarker: string): Promise<void> {
  const markerTime = inspect(syncMarker)?.ctimeMs ?? 0;
  // No program can set a change time, but the clock can be set back.
  const syncedAt = markerTime <= Date.now() ? markerTime : 0;
  await removeTree(syncMarker);
  const yieldToEventLoop = breather();
  const pendingPaths = ["."];
  for (const path of pendingPaths) {
    const [from, to] = [join(source, path), join(destination, path)];
    const [original, copy] = [inspect(from), inspect(to)];
    if (original?.isDirectory()) {
      if (copy && !copy.isDirectory()) await removeTree(to);
      mkdirSync(to, { recursive: true });
      // Go makes the directories of its module cache read-only.
      if (copy?.isDirectory() && (copy.mode & 0o700) !== 0o700) chmodSync(to, 0o755);
      for (const name of new Set([...readdirSync(from), ...readdirSync(to)])) pendingPaths.push(join(path, name));
    } else if (!original || !copy || Math.max(original.ctimeMs, copy.ctimeMs) >= syncedAt) {
      if (copy) await removeTree(to);
      if (original?.isSymbolicLink()) {
        symlinkSync(
          readlinkSync(from).replace(`${source}/`, () => `${destination}/`),
          to,
        );
      } else if (original?.isFile()) {
        await copyFile(from, to, constants.COPYFILE_FICLONE);
        await utimes(to, original.atime, original.mtime);
      }
    }
    await yieldToEventLoop();
  }
  writeFileSync(syncMarker, "");
}
