import { lstatSync, readlinkSync, type Stats } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import type { Link } from "./policy.ts";

/** As many as Linux follows. */
export const MAX_LINKS = 40;

/** `realpath` that also says which symlinks it followed. Null if the daemon itself cannot reach the path. */
export function trace(path: string): { path: string; stats: Stats; links: Link[] } | null {
  try {
    // Most paths that are asked about do not exist.
    if (!lstatSync(path, { throwIfNoEntry: false })) return null;
    const links: Link[] = [];
    const names = path.split("/");
    let real = "/";
    for (let name = names.shift(); name !== undefined; name = names.shift()) {
      real = join(real, name);
      if (!lstatSync(real).isSymbolicLink()) continue;
      const target = readlinkSync(real);
      if (links.push({ path: real, target }) > MAX_LINKS) return null;
      names.unshift(...target.split("/"));
      real = isAbsolute(target) ? "/" : dirname(real);
    }
    return { path: real, stats: lstatSync(real), links };
  } catch {
    return null;
  }
}
