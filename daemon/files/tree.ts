import { constants, type Dirent, lstatSync, readdirSync, statSync } from "node:fs";
import { chmod, copyFile, lstat, mkdir, readdir, readlink, rm, symlink } from "node:fs/promises";
import { dirname, join } from "node:path";
import { codeOf } from "../../shared/errors.ts";

/** `lstat`, or undefined if nothing is there. */
export function inspect(path: string | Buffer) {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if (codeOf(error) === "ENOTDIR") return undefined;
    throw error;
  }
}

/** Unlike `existsSync`, true for a dangling symlink too. */
export const isPresent = (path: string) => inspect(path) !== undefined;

/** Empty if the folder is missing or cannot be read. */
export function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** Tells a file or folder from another that was made at the same path. Empty if nothing is there. */
export function identityOf(path: string): string {
  const stats = inspect(path);
  return stats ? `${stats.ino} ${stats.birthtimeMs}` : "";
}

/** Changes when the file that `path` leads to is written or replaced. Empty if there is none to read. */
export function versionOf(path: string): string {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats ? `${stats.ino} ${stats.size} ${stats.ctimeMs}` : "";
  } catch {
    return "";
  }
}

/** Removes a file or folder, even one that a program has made read-only. Follows no symlink. */
export async function removeTree(path: string): Promise<void> {
  try {
    await rm(path, { recursive: true, force: true });
  } catch {
    await unlock(path);
    await rm(path, { recursive: true, force: true });
  }
}

async function unlock(path: string): Promise<void> {
  if (!inspect(path)?.isDirectory()) return;
  // `rm` goes on removing other entries after it has rejected.
  await chmod(path, 0o700).catch(() => {});
  for (const name of await readdir(path).catch(() => [])) await unlock(join(path, name));
}

/** Whether `root/path` really lies under `root`: no folder on the way to it is a symlink or a file. */
export function staysInside(root: string, path: string): boolean {
  for (let folder = dirname(path); folder !== "."; folder = dirname(folder)) {
    if (inspect(join(root, folder))?.isDirectory() === false) return false;
  }
  return true;
}

/** Copies a file, or a symlink as a symlink, over whatever is at `to`. */
export async function copyEntry(from: string | Buffer, to: string): Promise<void> {
  await mkdir(dirname(to), { recursive: true });
  await removeTree(to);
  if ((await lstat(from)).isSymbolicLink()) await symlink(await readlink(from), to);
  else await copyFile(from, to, constants.COPYFILE_FICLONE);
}
