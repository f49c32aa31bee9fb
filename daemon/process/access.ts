import { constants } from "node:fs";
import { mkdir, open, readlink, realpath } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { codeOf } from "../../shared/errors.ts";
import { filterSettings } from "./sandbox/furnish.ts";
import { conceals, contains, ruleAt } from "./sandbox/policy.ts";
import { MOUNTS, NO_FILES, survey } from "./sandbox/survey.ts";
import { MAX_LINKS } from "./sandbox/trace.ts";
import type { Site } from "./site.ts";

export type Access = "read" | "write";

/** Linux's flag for a descriptor that only names a file: opening a pipe or a device with it has no effect. */
const O_PATH = 0o10000000;

/**
 * Where `path`, taken from the project's folder, really leads. Rejects unless the sandbox's policy allows `access`
 * there, and it is in the workspace, the site's readable folders or what the person opened.
 * Use the returned path, which holds no symlink, and never the given one.
 */
export async function confine(site: Site, path: string, access: Access): Promise<string> {
  if (access === "write" && !site.writable) throw new Error("This workspace is read-only.");
  const real = await destination(resolve(site.cwd, path));
  const { readable, writable } = site.bounds;
  const named = [site.root, ...writable, ...(access === "read" ? [...site.readable, ...readable] : [])];
  const folders = await Promise.all(named.map((folder) => realpath(folder).catch(() => folder)));
  if (!folders.some((folder) => contains(folder, real))) throw new Error(`${path} leads outside the workspace.`);

  const { rules } = await survey(site, NO_FILES, { filtered: filterSettings(site, false), copied: [] });
  const rule = ruleAt(rules, real);
  // The daemon's own /proc and /dev are not those that the shell sees.
  if (conceals(rule) || /^\/(proc|dev)(\/|$)/.test(real)) throw new Error(`${path} is hidden from tasks.`);
  if (access === "write" && rule.access !== "write") throw new Error(`${path} is read-only.`);
  return real;
}

/** Gives `use` a name for the file that `confine` found. It stays that file, whatever a child swaps for a symlink. */
export async function withPinned<T>(real: string, use: (pinned: string) => Promise<T>): Promise<T> {
  if (!MOUNTS) return use(real);
  const handle = await open(real, O_PATH | constants.O_NOFOLLOW);
  try {
    const pinned = `/proc/self/fd/${handle.fd}`;
    const moved = (await readlink(pinned)) !== real || (await handle.stat()).isSymbolicLink();
    if (moved) throw new Error("The path changed while it was in use. Try again.");
    return await use(pinned);
  } finally {
    await handle.close();
  }
}

/** The same for a file to be replaced: its folder is pinned, and made if need be. `use` must follow no last symlink. */
export async function withPinnedFolder<T>(real: string, use: (file: string) => Promise<T>): Promise<T> {
  const folder = dirname(real);
  await realpath(folder).catch(() => withPinnedFolder(folder, (missing) => mkdir(missing)));
  return withPinned(folder, (pinned) => use(join(pinned, basename(real))));
}

/** `realpath` for a path that need not exist yet. A dangling symlink leads to where a write through it would land. */
async function destination(path: string, links = 0): Promise<string> {
  try {
    return await realpath(path);
  } catch (error) {
    if (codeOf(error) !== "ENOENT" || links > MAX_LINKS) throw error;
  }
  const folder = await destination(dirname(path), links);
  const entry = join(folder, basename(path));
  const target = await readlink(entry).catch(() => null);
  return target === null ? entry : destination(resolve(folder, target), links + 1);
}
