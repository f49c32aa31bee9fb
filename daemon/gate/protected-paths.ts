import { mkdtempDisposable, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, posix } from "node:path";
import { PROJECT_FILE } from "../config/project.ts";
import { changedFiles, pathsOf } from "../git/diff.ts";
import { Outline } from "../git/outline.ts";
import type { Repository } from "../git/repository.ts";
import { git, records } from "../git/run.ts";
import { loadConfigsAbove } from "../project/commands.ts";
import type { Project } from "../project/project.ts";

/** Returns the paths that differ between `from` and `to`, and are a `xone.toml` or protected by one above them. */
export async function listProtectedChanges(project: Project, from: string, to: string): Promise<string[]> {
  const { repository } = project;
  const paths = pathsOf(await changedFiles(repository, from, to));
  if (paths.length === 0) return [];
  const protectedPaths = new Set(paths.filter((path) => posix.basename(path) === PROJECT_FILE));
  for (const [directory, { protect }] of await loadConfigsAbove(project, await Outline.read(repository, from), paths)) {
    for (const tree of protect.length > 0 ? [from, to] : []) {
      for (const path of await listMatchingFiles(repository, tree, directory, protect)) protectedPaths.add(path);
    }
  }
  return paths.filter((path) => protectedPaths.has(path));
}

/** Returns the files of `tree` that a `.gitignore` with the lines `patterns` would match from `directory`. */
async function listMatchingFiles(
  repository: Repository,
  tree: string,
  directory: string,
  patterns: string[],
): Promise<string[]> {
  if (directory !== "" && !(await Outline.read(repository, tree)).folders.includes(directory)) return [];
  await using scratch = await mkdtempDisposable(join(tmpdir(), "xone-protect-"));
  const patternFile = join(scratch.path, "patterns");
  // In a `.gitignore`, `./migrations` matches nothing, which no user means.
  await writeFile(patternFile, patterns.map((pattern) => `${pattern.replace(/^(!?)\.\//, "$1/")}\n`).join(""));
  const args = ["ls-files", "-z", "--cached", "--ignored", `--exclude-from=${patternFile}`];
  const listing = await git(repository, [...args, `--with-tree=${tree}:${directory}`]);
  return records(listing).map((path) => posix.join(directory, path));
}
