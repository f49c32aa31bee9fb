import { randomBytes } from "node:crypto";
import { open, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";

/** Snapshots leave out files whose name starts with this, so one that a crash strands enters no commit. */
export const TEMPORARY_PREFIX = ".xone-tmp-";

/** Writes and syncs a file beside `path`, then renames it: a reader sees the old content or the new, never a part. */
export async function writeAtomic(
  path: string,
  content: string | Uint8Array,
  { mode, prefix = TEMPORARY_PREFIX }: { mode?: number; prefix?: string } = {},
): Promise<void> {
  const temporary = join(dirname(path), prefix + randomBytes(6).toString("hex"));
  const file = await open(temporary, "wx");
  try {
    if (mode !== undefined) await file.chmod(mode);
    await file.writeFile(content);
    await file.sync();
    await rename(temporary, path);
  } catch (error) {
    await rm(temporary, { force: true });
    throw error;
  } finally {
    await file.close();
  }
}

/** Makes a file's content, or a folder's list of names, survive a power cut. */
export async function syncPath(path: string): Promise<void> {
  const handle = await open(path, "r");
  await handle.sync().finally(() => handle.close());
}
