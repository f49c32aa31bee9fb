import { readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { entriesOf, inspect } from "../../files/tree.ts";
import type { OwnFiles, Site } from "../site.ts";
import { contains, type Finding, type Policy, policyOf } from "./policy.ts";
import { secretPaths } from "./secrets.ts";
import { trace } from "./trace.ts";
import { type Surroundings, wishesOf } from "./wishes.ts";

export const MOUNTS = process.platform === "linux";

export const NO_FILES: OwnFiles = { writable: [], readable: [], frozen: [], copied: [] };

/** Looks at the machine as it is now, and returns the policy for one command. Writes nothing. */
export async function survey(
  site: Site,
  own: OwnFiles,
  copies: Pick<Surroundings, "filtered" | "copied">,
): Promise<Policy> {
  const { home } = site.bounds;
  const stores = secretPaths(home, process.env).filter((path) => trace(path));
  const around: Surroundings = {
    ...copies,
    mounts: MOUNTS,
    secrets: [...stores, ...(await site.envFiles())],
    linked: stores.flatMap((store) => linksIn(store, home)),
    sockets: MOUNTS ? listeningSockets() : [],
    rebuilt: MOUNTS ? foldersWithFrozenLinks(own) : [],
  };
  const findings = wishesOf(site, own, around).flatMap((wish): Finding[] => {
    const found = trace(wish.path);
    return found ? [{ ...wish, path: found.path, folder: found.stats.isDirectory(), links: found.links }] : [];
  });
  return policyOf(findings);
}

/** Leaves out links to programs and to the system's folders, which hold no secret and which children need. */
function linksIn(store: string, home: string): string[] {
  const links = entriesOf(store).flatMap((entry) => (entry.isSymbolicLink() ? join(store, entry.name) : []));
  return links.filter((link) => {
    const found = trace(link);
    if (found?.stats.isDirectory()) return contains(trace(home)?.path ?? home, dirname(found.path));
    return found?.stats.isFile() && !(found.stats.mode & 0o111);
  });
}

/** The kernel's list finds a socket wherever its program has put it. */
function listeningSockets(): string[] {
  const listed = readFileSync("/proc/net/unix", "utf8").matchAll(/^\S+ \S+ \S+ 00010000 \S+ \S+ +\d+ (\/.*)$/gm);
  return [...new Set([...listed].map(([, path = ""]) => path))].filter((path) => trace(path)?.stats.isSocket());
}

/** The last may be broken: a child could still replace it. */
function linksOnTheWay(path: string): string[] {
  const folder = trace(dirname(path));
  if (!folder) return [];
  const last = join(folder.path, basename(path));
  return [...folder.links.map((link) => link.path), ...(inspect(last)?.isSymbolicLink() ? [last] : [])];
}

function foldersWithFrozenLinks({ frozen, copied, writable }: OwnFiles): Surroundings["rebuilt"] {
  const open = writable.flatMap((path) => trace(path)?.path ?? []);
  const links = [...frozen.map(({ path }) => path), ...copied].flatMap(linksOnTheWay);
  const folders = links.map((link) => dirname(link)).filter((path) => open.some((top) => contains(top, path)));
  return [...new Set(folders)].map((path) => ({
    path,
    entries: entriesOf(path).flatMap((entry) => (entry.isSymbolicLink() ? [] : join(path, entry.name))),
    links: entriesOf(path).flatMap((entry) => (entry.isSymbolicLink() ? join(path, entry.name) : [])),
  }));
}
