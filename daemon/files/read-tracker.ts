import { lutimesSync, readFileSync } from "node:fs";
import { inspect } from "./tree.ts";

/** Sets the access time of `path` to 0, which the kernel replaces at the next read even under `relatime`. */
function resetAccessTime(path: string): number | undefined {
  const stats = inspect(path);
  if (!stats) return undefined;
  lutimesSync(path, 0, stats.mtimeMs / 1000);
  return inspect(path)?.ctimeMs;
}

/**
 * Starts to observe the files and directories `paths`. The returned function lists those that have been read, listed
 * or changed since. `probeFile` is any other readable file on the same file system: if that file system does not record
 * access times, every path counts as read.
 */
export function trackReads(paths: string[], probeFile: string): () => string[] {
  try {
    resetAccessTime(probeFile);
    readFileSync(probeFile);
    if (inspect(probeFile)?.atimeMs === 0) return () => paths;
    const changeTimes = paths.map(resetAccessTime);
    return () => paths.filter((path, index) => !isUntouched(path, changeTimes[index]));
  } catch {
    return () => paths;
  }
}

function isUntouched(path: string, ctimeMs: number | undefined): boolean {
  try {
    const stats = inspect(path);
    return stats?.atimeMs === 0 && stats.ctimeMs === ctimeMs;
  } catch {
    return false;
  }
}
