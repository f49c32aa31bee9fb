import { accessSync, constants, existsSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { messageOf } from "../../shared/errors.ts";
import { withDeadline } from "../process/deadline.ts";
import { findConfigValue, readGitConfig } from "./config.ts";
import type { Repository } from "./repository.ts";
import { type ConfigEntry, GitError, git } from "./run.ts";

/** How the user commits in one repository. */
export interface Committer {
  name: string;
  email: string;
  signs: boolean;
}

/** The hooks that apply to a commit. */
export interface CommitHooks {
  /** Null if it holds no commit hook. */
  directory: string | null;
  /** The `hook.*` settings. Empty if they define no commit hook. */
  config: ConfigEntry[];
  /** `core.hooksPath`, if no such directory exists. */
  missingPath: string | null;
}

export class SigningError extends GitError {}

const COMMIT_HOOKS = ["pre-commit", "prepare-commit-msg", "commit-msg"];

export async function readCommitter(repository: Repository): Promise<Committer> {
  const [identity, signs] = await Promise.all([
    git(repository, ["var", "GIT_AUTHOR_IDENT"], { accept: [128] }),
    git(repository, ["config", "--type=bool", "commit.gpgSign"], { accept: [1] }),
  ]);
  const [, name, email] = /^(.*) <(.*)> /.exec(identity) ?? [];
  if (name === undefined || email === undefined) {
    throw new GitError("Git does not know who you are. Set user.name and user.email with git config");
  }
  return { name, email, signs: signs === "true" };
}

/** Finds the user's own copies of the hooks that `git commit` would run. No task can edit those. */
export async function findCommitHooks(repository: Repository): Promise<CommitHooks> {
  const { root, commonDir } = repository;
  const config = await readGitConfig(repository);
  const hooksPath = findConfigValue(config, "core.hookspath")?.replace(/^~(?=\/)/, () => homedir());
  // A generated directory such as `.husky/_` exists only in the worktree where the dependencies were installed.
  const worktrees = [root, ...(basename(commonDir) === ".git" ? [dirname(commonDir)] : [])];
  const candidates = hooksPath ? worktrees.map((worktree) => resolve(worktree, hooksPath)) : [join(commonDir, "hooks")];
  const directory = candidates.find((candidate) => existsSync(candidate));

  const hasHookFiles = directory !== undefined && COMMIT_HOOKS.some((hook) => isExecutable(join(directory, hook)));
  const configEntries = config.filter(([key]) => key.startsWith("hook."));
  const hasConfiguredHooks = configEntries.some(
    ([key, event]) => key.endsWith(".event") && COMMIT_HOOKS.includes(event),
  );
  return {
    directory: hasHookFiles ? directory : null,
    config: hasConfiguredHooks ? configEntries : [],
    missingPath: hooksPath && directory === undefined ? hooksPath : null,
  };
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** Writes a commit with the user's identity, signed if they sign. It runs no hook and moves no ref. */
export function commitAs(
  repository: Repository,
  { signs }: Committer,
  { tree, parent, message }: { tree: string; parent: string; message: string },
  { limitMs, signal }: { limitMs: number; signal: AbortSignal },
): Promise<string> {
  // A signer or a key may be named by a path from the top of the checkout.
  const place = { cwd: repository.root, env: { GIT_DIR: repository.gitDir } };
  const args = ["commit-tree", signs ? "--gpg-sign" : "--no-gpg-sign", "-p", parent, tree];
  if (!signs) return git(place, args, { stdin: message, signal });
  const reason = new Error(`the signer gave no answer in ${Math.round(limitMs / 1000)} s, and may wait on a prompt`);
  const sign = (signal: AbortSignal) => git(place, args, { stdin: message, signal });
  return withDeadline({ limitMs, reason, parent: signal }, sign).catch((error) => {
    signal.throwIfAborted();
    throw new SigningError(`Signing the commit failed: ${messageOf(error).replace(/^git \S+ failed: (error: )?/, "")}`);
  });
}
