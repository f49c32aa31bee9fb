import { join, relative } from "node:path";
import { MB } from "../../shared/limits.ts";
import { breather } from "./breather.ts";
import { entriesOf, inspect } from "./tree.ts";

const SEARCH_TIMEOUT_MS = 200;
const MAX_NAMED_FILES = 3;

/** Yields the disk usage of each of `roots` and of all that is below them, breadth first. Skips what cannot be read. */
function* walkDiskUsage(roots: string[]): Generator<{ path: string; bytes: number }> {
  for (let level = roots; level.length > 0;) {
    const nextLevel: string[] = [];
    for (const path of level) {
      try {
        const stats = inspect(path);
        if (stats?.isDirectory()) for (const { name } of entriesOf(path)) nextLevel.push(join(path, name));
        yield { path, bytes: (stats?.blocks ?? 0) * 512 };
      } catch {}
    }
    level = nextLevel;
  }
}

/** Returns the bytes that the files under `paths` take on the disk. */
export async function measureDiskUsage(paths: string[]): Promise<number> {
  const yieldToEventLoop = breather();
  let totalBytes = 0;
  for (const { bytes } of walkDiskUsage(paths)) {
    totalBytes += bytes;
    await yieldToEventLoop();
  }
  return totalBytes;
}

/** Returns the largest files of 1 MB or more that a brief search of `directory` finds, each as `run.log (14 MB)`. */
export function formatLargestFiles(directory: string): string[] {
  const deadline = performance.now() + SEARCH_TIMEOUT_MS;
  const largeFiles: { path: string; bytes: number }[] = [];
  for (const file of walkDiskUsage([directory])) {
    if (file.bytes >= MB) largeFiles.push(file);
    if (performance.now() > deadline) break;
  }
  const largestFiles = largeFiles.sort((a, b) => b.bytes - a.bytes).slice(0, MAX_NAMED_FILES);
  return largestFiles.map(({ path, bytes }) => `${relative(directory, path)} (${Math.round(bytes / MB)} MB)`);
}
