import { dirname, join } from "node:path";
import { LRUCache } from "lru-cache";
import { identityOf, inspect, versionOf } from "../files/tree.ts";
import type { Repository } from "../git/repository.ts";

/** Long enough to last from `add` to the start, or from one task to the next. */
const FRESH_MS = 5000;

const found = new LRUCache<string, { repository: Repository; stamp: string }>({ max: 100, ttl: FRESH_MS });

/** Notes that git has just named this repository for `folder`, and that it holds `commit`. */
export function noteRepository(folder: string, commit: string, repository: Repository): void {
  found.set(`${commit} ${folder}`, { repository, stamp: stampOf(folder, repository) });
}

/** What was last noted, unless a folder that git would look at has since been removed, replaced or added. */
export function recentRepository(folder: string, commit: string): Repository | undefined {
  const known = found.get(`${commit} ${folder}`);
  return known && known.stamp === stampOf(folder, known.repository) ? known.repository : undefined;
}

function stampOf(folder: string, { root, gitDir, commonDir }: Repository): string {
  const paths = [folder, gitDir, join(commonDir, "objects"), join(root, ".git")];
  for (let inner = folder; inner.length > root.length; inner = dirname(inner)) paths.push(join(inner, ".git"));
  // A linked worktree's `.git` is a file, which git rewrites in place to point it elsewhere.
  return paths.map((path) => (inspect(path)?.isFile() ? versionOf(path) : identityOf(path))).join();
}
