import { createHash } from "node:crypto";
import { join } from "node:path";
import { LRUCache } from "lru-cache";
import { MB } from "../../shared/limits.ts";
import { identityOf, versionOf } from "../files/tree.ts";
import type { Repository } from "./repository.ts";
import { git } from "./run.ts";

// Objects never change, so what git has said of them holds. A process costs more than most of these answers.
const answers = new LRUCache<string, string>({
  maxSize: 4 * MB,
  sizeCalculation: (answer, key) => answer.length + key.length,
});

/** Questions under way that no signal can end, so that others may wait for them too. */
const asking = new Map<string, Promise<string>>();

export const isId = (name: string): boolean => /^([0-9a-f]{40}|[0-9a-f]{64})$/.test(name);
const treeQuestion = (commit: string) => ["rev-parse", "--verify", `${commit}^{tree}`];

/** A new repository at the same path may lack the objects, and `info/attributes` decides which files are binary. */
function keyOf({ commonDir }: Repository, args: string[]): string {
  const stamp = [identityOf(join(commonDir, "objects")), versionOf(join(commonDir, "info/attributes"))];
  return [commonDir, ...stamp, ...args].join("\0");
}

/** Asks git a question whose answer depends only on the objects `about`. It is remembered if those are full ids. */
async function recall(repository: Repository, args: string[], about: string[], signal?: AbortSignal): Promise<string> {
  if (!about.every(isId)) return git(repository, args, { signal });
  signal?.throwIfAborted();
  const key = keyOf(repository, args);
  const known = answers.get(key) ?? (signal ? undefined : asking.get(key));
  if (known !== undefined) return known;
  let asked = git(repository, args, { signal });
  if (!signal) {
    asked = asked.finally(() => asking.delete(key));
    asking.set(key, asked);
  }
  const answer = await asked;
  answers.set(key, answer);
  return answer;
}

/**
 * Runs `command` on trees. A commit stands for its tree, and gets the same answer without a second call.
 * In a partial clone git may have to fetch them, so pass `signal` where a stop must not wait for that.
 */
export function gitOnTrees(repository: Repository, command: string[], names: string[], signal?: AbortSignal) {
  const trees = names.map((name) => answers.get(keyOf(repository, treeQuestion(name))) ?? name);
  return recall(repository, [...command, ...trees], trees, signal);
}

export function treeOf(repository: Repository, commit: string): Promise<string> {
  return recall(repository, treeQuestion(commit), [commit]);
}

/** For the writer of a commit, who knows its tree. */
export function noteTree(repository: Repository, commit: string, tree: string): void {
  answers.set(keyOf(repository, treeQuestion(commit)), tree);
}

export function getEmptyTreeId({ objectFormat }: Repository): string {
  return createHash(objectFormat).update("tree 0\0").digest("hex");
}
