import { existsSync, type FSWatcher, watch } from "node:fs";
import { basename, dirname, join } from "node:path";
import { readGitConfig } from "./config.ts";
import { listFilterOverrides, listHookOverrides } from "./drivers.ts";
import { GitError, type GitPlace, git, records, runGit, splitLines } from "./run.ts";

/** The person's repository. As a `GitPlace` it reaches objects and refs, but no working tree and no index. */
export interface Repository extends GitPlace {
  /** The top of the person's checkout. */
  root: string;
  gitDir: string;
  /** The main git directory, which differs from `gitDir` in a linked worktree. */
  commonDir: string;
  objectFormat: string;
}

const LAYOUT = ["--path-format=absolute", "--show-toplevel", "--git-dir", "--git-common-dir", "--show-object-format"];

/** Finds the repository that holds `folder`, and resolves `revisions` there in the same call. */
export async function findRepository(
  folder: string,
  revisions: string[] = [],
  signal?: AbortSignal,
): Promise<{ repository: Repository; resolved: string[] }> {
  if (!existsSync(folder)) throw new GitError("the folder does not exist");
  const answer = await git({ cwd: folder }, ["rev-parse", ...LAYOUT, ...revisions], { signal });
  const [root = "", gitDir = "", commonDir = "", objectFormat = "", ...resolved] = answer.split("\n");
  return { repository: repositoryAt({ root, gitDir, commonDir, objectFormat }), resolved };
}

export function repositoryAt(layout: Omit<Repository, keyof GitPlace>): Repository {
  const { gitDir } = layout;
  // With no tree and no index to read `.gitattributes` from, no attribute can hide a change from a diff.
  const env = { GIT_DIR: gitDir, GIT_WORK_TREE: gitDir, GIT_INDEX_FILE: join(gitDir, "no-index") };
  const loadConfigOverrides = async () => {
    const config = await readGitConfig(layout);
    return [...listHookOverrides(config), ...listFilterOverrides(config, layout, { includesLfs: true })];
  };
  return { ...layout, cwd: gitDir, env, loadConfigOverrides };
}

/** Returns the context that runs git in the user's checkout, with its index and its filters but no hook. */
export function getUserCheckoutContext(repository: Repository): GitPlace {
  const loadConfigOverrides = async () => listHookOverrides(await readGitConfig(repository));
  return { cwd: repository.root, personal: true, loadConfigOverrides };
}

/** The value of each ref by its full name: an object id, or `SYMBOLIC_PREFIX` and the name of another ref. */
export type RefMap = Map<string, string>;

export const SYMBOLIC_PREFIX = "ref: ";

/** The refs that a workspace gets from the user's repository. */
export const VISIBLE_REFS = ["refs/heads", "refs/remotes", "refs/tags", "refs/notes"];

/** Returns the refs that match `patterns` in the repository of `context`. */
export async function readRefMap(context: GitPlace, patterns = VISIBLE_REFS, signal?: AbortSignal): Promise<RefMap> {
  const symbolicValue = `${SYMBOLIC_PREFIX}%(symref)`;
  const format = `--format=%(refname)%00%(if)%(symref)%(then)${symbolicValue}%(else)%(objectname)%(end)`;
  const lines = splitLines(await git(context, ["for-each-ref", format, ...patterns], { signal }));
  return new Map(lines.map((line) => line.split("\0") as [string, string]));
}

export interface Ref {
  id: string;
  checkedOut: boolean;
}

/** The refs that match `patterns`, by full name. */
export async function readRefs(repository: Repository, patterns: string[]): Promise<Map<string, Ref>> {
  const format = "--format=%(refname) %(objectname) %(if)%(worktreepath)%(then)here%(end)";
  const lines = (await git(repository, ["for-each-ref", format, ...patterns])).split("\n").filter(Boolean);
  return new Map(
    lines.map((line) => {
      const [name = "", id = "", here] = line.split(" ");
      return [name, { id, checkedOut: Boolean(here) }];
    }),
  );
}

/** Whether the person's checkout holds changes under `folder` that no commit has. Writes nothing. */
export async function hasUncommittedEdits(folder: string): Promise<boolean> {
  const args = ["status", "--porcelain", "--no-renames", "--ignore-submodules=dirty", "--untracked-files=normal", "."];
  return (await git({ cwd: folder }, args, { maxBytes: 1 })) !== "";
}

/** The files of the person's checkout that git does not track, ignored or not, and that match one of `globs`. */
export async function listUntracked(folder: string, globs: string[]): Promise<string[]> {
  if (globs.length === 0 || !existsSync(folder)) return [];
  const args = ["ls-files", "-z", "--others", "--full-name", "--", ...globs.map((glob) => `:(glob)${glob}`)];
  return records(await git({ cwd: folder }, args));
}

/** Returns the text of each of `paths` that `commit` has. */
export async function readFiles(repository: Repository, commit: string, paths: string[]): Promise<Map<string, string>> {
  const files = await readFileBytes(repository, commit, paths);
  return new Map([...files].map(([path, bytes]) => [path, new TextDecoder().decode(bytes)]));
}

/** As `readFiles`, without decoding. If `commit` is null, `paths` are blob ids. A path with a line break is missing. */
export async function readFileBytes(
  repository: Repository,
  commit: string | null,
  paths: string[],
): Promise<Map<string, Buffer>> {
  const requestedPaths = paths.filter((path) => !path.includes("\n"));
  const files = new Map<string, Buffer>();
  if (requestedPaths.length === 0) return files;
  const stdin = requestedPaths.map((path) => `contents ${commit ? `${commit}:` : ""}${path}\n`).join("");
  const { stdout } = await runGit(repository, ["cat-file", "--batch-command"], { stdin });
  let offset = 0;
  for (const path of requestedPaths) {
    const start = stdout.indexOf("\n", offset) + 1;
    const size = Number(/ (\d+)\n$/.exec(stdout.toString("latin1", offset, start))?.[1]);
    offset = start;
    if (Number.isNaN(size)) continue;
    files.set(path, stdout.subarray(start, start + size));
    offset = start + size + 1;
  }
  return files;
}

/** False too if either commit is gone. */
export async function isAncestor(repository: Repository, commit: string, of: string): Promise<boolean> {
  return (await runGit(repository, ["merge-base", "--is-ancestor", commit, of], { accept: [1, 128] })).code === 0;
}

/** Calls `onChange` when `branch` may have moved. Returns null if the repository's refs cannot be watched. */
export function watchBranch({ commonDir }: Repository, branch: string, onChange: () => void): FSWatcher | null {
  const tableList = join(commonDir, "reftable/tables.list");
  let file = existsSync(tableList) ? tableList : join(commonDir, "refs/heads", branch);
  // `git pack-refs` removes the directory of a branch such as `feature/a`.
  while (!existsSync(dirname(file))) file = dirname(file);
  try {
    const names = [basename(file), basename(dirname(file))];
    const watcher = watch(dirname(file), (_, name) => names.includes(name ?? "") && onChange());
    return watcher.on("error", () => watcher.close());
  } catch {
    return null;
  }
}
