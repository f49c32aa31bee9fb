import { existsSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { PROJECT_FILE, ProjectConfig, readProjectConfig } from "../config/project.ts";
import { parseToml } from "../config/toml.ts";
import { getUserCheckoutContext, type Repository, readFileBytes } from "../git/repository.ts";
import { git, records } from "../git/run.ts";

/** Returns `directory` and each directory above it, up to the top of the repository, which is "". */
export function listSelfAndAncestors(directory: string): string[] {
  return directory === "" ? [""] : [directory, ...listSelfAndAncestors(getParentDirectory(directory))];
}

/** Returns the directory that contains `path`, or "" for the top of the repository. */
export function getParentDirectory(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

/** Returns whether the `HEAD` file of `gitDir` names `branch`. It never does in a reftable repository. */
export function isHeadFileOnBranch(gitDir: string, branch: string): boolean {
  try {
    return readFileSync(join(gitDir, "HEAD"), "utf8") === `ref: refs/heads/${branch}\n`;
  } catch {
    return false;
  }
}

/**
 * Returns the `xone.toml` that applies to tasks for `target`, for each of `directories` that has one. It is the file on
 * that branch, unless the checkout has a copy that is untracked, or has `target` checked out.
 */
export async function loadProjectConfigs(
  repository: Repository,
  target: string,
  directories: string[],
): Promise<Map<string, ProjectConfig>> {
  const getPath = (directory: string) => posix.join(directory, PROJECT_FILE);
  const inCheckout = directories.map(getPath).filter((path) => existsSync(join(repository.root, path)));
  const applicable = new Set(await filterApplicableCopies(repository, target, inCheckout));
  const otherPaths = directories.map(getPath).filter((path) => !applicable.has(path));
  const onTarget = await readFileBytes(repository, `refs/heads/${target}`, otherPaths);

  const configs = new Map<string, ProjectConfig>();
  for (const directory of directories) {
    const path = getPath(directory);
    const bytes = onTarget.get(path);
    const source = { name: `${PROJECT_FILE} on ${target}`, hint: `Correct ${path} on the branch ${target}` };
    if (applicable.has(path)) configs.set(directory, readProjectConfig(join(repository.root, directory)));
    else if (bytes) configs.set(directory, parseToml(bytes, ProjectConfig, source));
  }
  return configs;
}

/** Returns those of `paths`, which are in the checkout, that take precedence over the files on `target`. */
async function filterApplicableCopies(repository: Repository, target: string, paths: string[]): Promise<string[]> {
  if (paths.length === 0 || isHeadFileOnBranch(repository.gitDir, target)) return paths;
  const context = getUserCheckoutContext(repository);
  const [headRef, listing] = await Promise.all([
    git(context, ["symbolic-ref", "--quiet", "HEAD"], { accept: [1] }),
    git(context, ["ls-files", "-z", "--", ...paths.map((path) => `:(literal)${path}`)]),
  ]);
  const trackedPaths = records(listing);
  return headRef === `refs/heads/${target}` ? paths : paths.filter((path) => !trackedPaths.includes(path));
}

/** As `loadProjectConfigs` for one `directory`. Without a file, it returns the defaults. */
export async function loadProjectConfig(
  repository: Repository,
  target: string,
  directory: string,
): Promise<ProjectConfig> {
  return (await loadProjectConfigs(repository, target, [directory])).get(directory) ?? ProjectConfig.parse({});
}
