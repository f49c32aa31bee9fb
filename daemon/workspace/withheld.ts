import { closeSync, constants, existsSync, openSync, readSync } from "node:fs";
import { rename } from "node:fs/promises";
import { join, posix } from "node:path";
import { MB } from "../../shared/limits.ts";
import type { UnmergedWork, Withheld } from "../../shared/task.ts";
import { syncPath } from "../files/atomic.ts";
import { copyEntry, inspect, isPresent, removeTree, staysInside } from "../files/tree.ts";
import { BLOB_PREFIX_BYTES } from "../git/import-commits.ts";
import { isEnvName } from "../process/sandbox/env-files.ts";

const LARGE_BYTES = 50 * MB;
const KEY_NAME = /^id_(rsa|dsa|ecdsa|ed25519)(_sk)?$|\.(p12|pfx|ppk)$/i;

// A file that is a key, or one that holds a key's body. Code that only mentions the header is neither.
const HEADER = "-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----";
const KEY_TEXT = new RegExp(
  String.raw`^\s*${HEADER}|${HEADER}(?:\s|\\[rn]){1,40}(?:[A-Za-z0-9+/]{40}|Proc-Type:|Version:)`,
);

export type WithheldFile = Withheld & { file: string | Buffer };

const start = Buffer.alloc(BLOB_PREFIX_BYTES);

/** Returns why a new file at `path` must enter no commit. `readPrefix` returns its first bytes, as Latin-1. */
export function findWithheldReason(path: string, size: number, readPrefix: () => string): Withheld["why"] | null {
  const name = posix.basename(path);
  if (isEnvName(name)) return "env";
  if (size > LARGE_BYTES) return "large";
  return KEY_NAME.test(name) || KEY_TEXT.test(readPrefix()) ? "private-key" : null;
}

export function readFilePrefix(file: Buffer): string {
  let descriptor: number | undefined;
  try {
    // During a checkpoint the file may have become a pipe, or gone.
    descriptor = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW);
    return start.toString("latin1", 0, readSync(descriptor, start));
  } catch {
    return "";
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** Makes `folder` hold exactly these files. The workspace keeps its own until the turn is saved, so this can be redone. */
export async function keepWithheld(folder: string, files: { path: string; file: string | Buffer }[]): Promise<void> {
  if (files.length === 0 && !existsSync(folder)) return;
  const next = `${folder}.next`;
  await removeTree(next);
  for (const { path, file } of files.filter(({ file }) => inspect(file))) {
    await copyEntry(file, join(next, path));
    if (inspect(file)?.isFile()) await syncPath(join(next, path));
  }
  await removeTree(folder);
  if (!existsSync(next)) return;
  await rename(next, folder);
  await syncPath(posix.dirname(folder));
}

/** Puts the withheld files back into a workspace. A submodule's file that has no copy was deleted by the agent. */
export async function bringBack(folder: string, withheld: Withheld[], root: string): Promise<void> {
  for (const { path, why } of withheld.filter(({ path }) => staysInside(root, path))) {
    if (isPresent(join(folder, path))) await copyEntry(join(folder, path), join(root, path));
    else if (why === "submodule") await removeTree(join(root, path));
  }
}

const WHY = {
  env: "an environment file",
  "private-key": "a private key",
  large: "over 50 MB",
  submodule: "inside a submodule",
  ignored: "moved to an ignored path",
};

/** Each as `.env (an environment file)`. */
export function describeWithheld(withheld: Withheld[]): string[] {
  return withheld.map(({ path, why }) => `${path} (${WHY[why]})`);
}

/** Formats each entry as `stash@{0} (refs/xone/7-fix/stash-1a2b3c4d5e6f)`. */
export function formatUnmergedWork(unmergedWork: UnmergedWork[]): string[] {
  return unmergedWork.map(({ description, ref }) => (ref ? `${description} (${ref})` : description));
}
