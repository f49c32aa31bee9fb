import { randomBytes } from "node:crypto";
import { rmSync, statfsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { MB } from "../../shared/limits.ts";
import { inspect } from "../files/tree.ts";

/** Files that xone deletes on a full disk: one to commit the running turns, and one to store the user's commands. */
const RESERVE_FILES = { turns: "reserve-turns", commands: "reserve-commands" };

const getReserveFileBytes = (diskBytes: number): number => Math.floor(Math.min(2 * MB, diskBytes / 16));

/** Returns the free space at `directory` as a multiple of the minimum: 64 MB, or 5% of a small disk. */
export function getFreeSpaceRatio(directory: string, { hasReserve = false } = {}): number {
  try {
    const { bavail, blocks, bsize } = statfsSync(directory);
    if (blocks === 0) return Number.POSITIVE_INFINITY;
    const diskBytes = blocks * bsize;
    // Space that a deleted reserve file has freed is not for new tasks.
    const releasedFiles = hasReserve
      ? Object.values(RESERVE_FILES).filter((name) => !inspect(join(directory, name)))
      : [];
    const freeBytes = bavail * bsize - releasedFiles.length * getReserveFileBytes(diskBytes);
    return Math.max(0, freeBytes) / Math.min(64 * MB, diskBytes / 20);
  } catch {
    return Number.POSITIVE_INFINITY;
  }
}

export function releaseDiskReserve(stateDirectory: string, purpose: keyof typeof RESERVE_FILES): void {
  rmSync(join(stateDirectory, RESERVE_FILES[purpose]), { force: true });
}

/** Creates the missing reserve files if the disk has room. On a full disk, it frees enough for the daemon to start. */
export function updateDiskReserve(stateDirectory: string): void {
  if (getFreeSpaceRatio(stateDirectory, { hasReserve: true }) < 1) {
    releaseDiskReserve(stateDirectory, "turns");
    releaseDiskReserve(stateDirectory, "commands");
    return;
  }
  const { blocks, bsize } = statfsSync(stateDirectory);
  const paths = Object.values(RESERVE_FILES).map((name) => join(stateDirectory, name));
  for (const path of paths.filter((path) => !inspect(path))) {
    try {
      // Random, since a file system may compress zeros to nothing.
      writeFileSync(path, randomBytes(getReserveFileBytes(blocks * bsize)));
    } catch {
      rmSync(path, { force: true });
    }
  }
}
