import { createHash } from "node:crypto";
import { statSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import type { UserConfig } from "../config/user.ts";
import { entriesOf, versionOf } from "../files/tree.ts";
import { readGitConfig } from "../git/config.ts";
import { computeConversionKey } from "../git/drivers.ts";
import { listUntracked, type RefMap } from "../git/repository.ts";
import { childEnvironment } from "../process/environment.ts";
import { settingsFiles } from "../process/sandbox/tokens.ts";
import type { Project } from "../project/project.ts";

/** A package manager replaces the programs in these by renaming, which changes the directory itself. */
const SYSTEM_PROGRAM_DIRECTORY = /^(\/usr)?\/s?bin\/?$/;

/** Files in HOME that select the program behind a version manager's shim. */
const VERSION_MANAGER_FILES = [
  ".tool-versions",
  ".config/mise/config.toml",
  ".volta/tools/user/platform.json",
  ".pyenv/version",
  ".rbenv/version",
  ".nodenv/version",
  ".rustup/settings.toml",
  ".rustup/update-hashes",
  ".cache/node/corepack/lastKnownGood.json",
];

export function hashValues(...values: unknown[]): string {
  return createHash("sha256").update(JSON.stringify(values)).digest("hex");
}

/** Returns the files that `copy` selects in the user's checkout, relative to the top of the repository. */
export async function listCopySources({ repository, folder, config }: Project): Promise<string[]> {
  const isFile = (path: string) => statSync(join(repository.root, path), { throwIfNoEntry: false })?.isFile();
  return (await listUntracked(folder, config.copy)).filter(isFile);
}

/**
 * Returns a key for what `setup` and the checks of `project` get from outside the commit: variables, the sandbox's
 * settings, the `copy` files, the programs on PATH, package manager settings, git's filters and initialised submodules.
 */
export async function computeEnvironmentKey(project: Project, config: UserConfig): Promise<string> {
  const { repository } = project;
  const env = childEnvironment(config, { installs: true });
  const home = env.HOME ?? homedir();
  const [copySources, gitConfig] = await Promise.all([listCopySources(project), readGitConfig(repository)]);
  const programDirectories = (env.PATH ?? "").split(":").filter((directory) => isAbsolute(directory));
  const programs = programDirectories
    .filter((directory) => !SYSTEM_PROGRAM_DIRECTORY.test(directory))
    .flatMap((directory) => entriesOf(directory).map(({ name }) => `${directory}/${name}`));
  const paths = [
    ...copySources.map((path) => join(repository.root, path)),
    ...[...programDirectories, "/etc/alternatives", ...programs],
    ...VERSION_MANAGER_FILES.map((path) => join(home, path)),
    ...settingsFiles({ home, repository: [] }, env, null).map(({ path }) => path),
  ];
  return hashValues(
    env,
    [config.sandbox, config.sandbox_readable, config.sandbox_writable],
    copySources,
    paths.map(versionOf),
    computeConversionKey(gitConfig, repository),
    gitConfig.filter(([key]) => key.startsWith("submodule.")),
  );
}

/**
 * Returns a key for what a command can learn from git at `commit`: the history, and `refs`. The branches of other tasks
 * are left out, and so is any branch that is at `commit`, such as `branch`, the one that is checked out.
 */
export function computeHistoryKey({ commit, branch, refs }: { commit: string; branch: string; refs: RefMap }): string {
  const otherRefs = [...refs].filter(
    ([name, id]) =>
      name !== branch && !name.startsWith("refs/heads/xone/") && !(name.startsWith("refs/heads/") && id === commit),
  );
  return hashValues(commit, otherRefs);
}
