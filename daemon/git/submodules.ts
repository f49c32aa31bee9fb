import { existsSync } from "node:fs";
import { join } from "node:path";
import { readGitConfig } from "./config.ts";
import { findRepository, type Repository, repositoryAt } from "./repository.ts";
import { type GitPlace, git, records, runGit } from "./run.ts";

/** Returns the name of each submodule by its path. `source` holds the `git config` options that select `.gitmodules`. */
export async function readSubmoduleNames(
  context: GitPlace,
  source: string[],
  signal?: AbortSignal,
): Promise<Map<string, string>> {
  const args = ["config", "-z", "--no-includes", ...source, "--get-regexp", String.raw`^submodule\..*\.path$`];
  const entries = records(await git(context, args, { accept: [1, 128], signal }));
  return new Map(
    entries.map((entry) => {
      const [, name = "", path = ""] = /^submodule\.(.*)\.path\n([\s\S]*)$/.exec(entry) ?? [];
      return [path, name];
    }),
  );
}

/**
 * Returns the user's clone of the submodule `name` at `path` of `parent`, or null if it was never initialised.
 * The checkout may lack that path, if the task renamed it or another branch is checked out.
 */
export async function findSubmoduleClone(
  parent: Repository,
  name: string,
  path: string,
  signal: AbortSignal,
): Promise<Repository | null> {
  const directory = join(parent.root, path);
  if (existsSync(join(directory, ".git"))) return (await findRepository(directory, [], signal)).repository;
  // The task may have written `.gitmodules`.
  if (name.split("/").includes("..")) return null;
  const gitDir = join(parent.gitDir, "modules", name);
  if (!existsSync(join(gitDir, "HEAD"))) return null;
  return repositoryAt({ root: gitDir, gitDir, commonDir: gitDir, objectFormat: parent.objectFormat });
}

/** Returns whether `clone` has `commit`, after fetching it from the clone's remote if necessary. Moves no ref. */
export async function ensureCommit(clone: Repository, commit: string, signal?: AbortSignal): Promise<boolean> {
  const succeeds = async (args: string[]) => (await runGit(clone, args, { accept: [1, 128], signal })).code === 0;
  if (await succeeds(["cat-file", "-e", `${commit}^{commit}`])) return true;
  const remotes = (await readGitConfig(clone)).flatMap(([key]) => /^remote\.(.+)\.url$/.exec(key)?.[1] ?? []);
  const remote = remotes.includes("origin") ? "origin" : remotes[0];
  const options = ["--quiet", "--no-tags", "--no-prune", "--no-write-fetch-head", "--no-recurse-submodules"];
  return remote !== undefined && succeeds(["fetch", ...options, "--", remote, commit]);
}
