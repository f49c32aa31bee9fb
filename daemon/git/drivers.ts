import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { versionOf } from "../files/tree.ts";
import { quoteShellWord } from "../process/quote.ts";
import { findConfigValue, getXdgGitPath } from "./config.ts";
import type { ConfigEntry } from "./run.ts";

const FILTER_COMMAND_KEY = /^filter\..+\.(clean|smudge|process)$/;
const HOOK_KEY = /^(hook\..+)\.(command|event)$/;
const MERGE_DRIVER_KEY = /^merge\..+\.driver$/;
const DIFF_OR_MERGE_COMMAND_KEY = /^(?:diff|merge)\.(.+)\.(?:textconv|command|driver)$/;
const CONVERSION_KEY = /^(filter\.|core\.(autocrlf|eol|symlinks|attributesfile)$)/;

const isLfsCommand = (command: string): boolean => /\bgit[- ]lfs\b/.test(command);
const isFilterCommand = ([key, command]: ConfigEntry): boolean => FILTER_COMMAND_KEY.test(key) && command !== "";

/** Returns whether `config` defines a filter other than Git LFS. Such a filter may not be idempotent. */
export function hasCustomFilter(config: ConfigEntry[]): boolean {
  return config.some((entry) => isFilterCommand(entry) && !isLfsCommand(entry[1]));
}

/** Returns the overrides that disable each hook defined in `config`. `core.hooksPath` disables only hook files. */
export function listHookOverrides(config: ConfigEntry[]): ConfigEntry[] {
  const hookSections = new Set(config.flatMap(([key]) => HOOK_KEY.exec(key)?.[1] ?? []));
  return [...hookSections].map((section) => [`${section}.enabled`, "false"]);
}

/**
 * Returns the overrides that start each filter of `config` in the user's checkout at `root`. In a workspace it would
 * load the agent's copy of its script or of `.lfsconfig`, and would not find its keys in the user's git directory.
 * With `includesLfs` false, Git LFS is left alone: in the sandbox it must write to the workspace's own object store.
 */
export function listFilterOverrides(
  config: ConfigEntry[],
  { root, gitDir }: { root: string; gitDir: string },
  { includesLfs }: { includesLfs: boolean },
): ConfigEntry[] {
  const filters = config.filter((entry) => isFilterCommand(entry) && (includesLfs || !isLfsCommand(entry[1])));
  return filters.map(([key, command]) => {
    // LFS trusts the size of the file that it finds under the given name, so it must find none.
    const directory = isLfsCommand(command) ? join(gitDir, "refs") : root;
    const prelude = [
      `cd ${quoteShellWord(directory)} || exit`,
      `export GIT_DIR=${quoteShellWord(gitDir)} GIT_WORK_TREE="$PWD"`,
      "unset GIT_INDEX_FILE GIT_ALLOW_PROTOCOL",
    ].join("; ");
    // Git expands `%` placeholders in all but a `process` command.
    return [key, `${key.endsWith(".process") ? prelude : prelude.replaceAll("%", "%%")}; ${command}`];
  });
}

/**
 * Returns the overrides that point the diff and merge drivers of each custom filter at the user's `gitDir`. A tool such
 * as git-crypt installs them under the filter's name, and they need the same keys.
 */
export function listFilterDriverOverrides(config: ConfigEntry[], gitDir: string): ConfigEntry[] {
  const hasFilter = (name: string) => hasCustomFilter(config.filter(([key]) => key.startsWith(`filter.${name}.`)));
  const prelude = `export GIT_DIR=${quoteShellWord(gitDir)}; unset GIT_INDEX_FILE`;
  return config.flatMap(([key, command]): ConfigEntry[] => {
    const name = DIFF_OR_MERGE_COMMAND_KEY.exec(key)?.[1];
    if (name === undefined || !hasFilter(name)) return [];
    return [[key, `${MERGE_DRIVER_KEY.test(key) ? prelude.replaceAll("%", "%%") : prelude}; ${command}`]];
  });
}

/**
 * Returns the overrides that make each merge driver of `config` load its script from the user's checkout at `root`.
 * The driver does not start there, because some drivers write to their working directory.
 */
export function listMergeDriverOverrides(config: ConfigEntry[], root: string): ConfigEntry[] {
  const resolveWord = (word: string) => {
    const isCheckoutPath = /^[^/]/.test(word) && /\w/.test(word) && /[./]/.test(word) && existsSync(join(root, word));
    return isCheckoutPath ? quoteShellWord(join(root, word)).replaceAll("%", "%%") : word;
  };
  return config
    .filter(([key]) => MERGE_DRIVER_KEY.test(key))
    .map(([key, command]) => [key, command.replace(/(?<=^|\s)[\w./@+-]+(?=\s|$)/g, resolveWord)]);
}

/** Returns a string that changes with any setting outside the commit that affects the content of checked-out files. */
export function computeConversionKey(config: ConfigEntry[], { commonDir }: { commonDir: string }): string {
  const globalAttributes = findConfigValue(config, "core.attributesfile")?.replace(/^~(?=\/)/, () => homedir());
  const attributeFiles = [join(commonDir, "info/attributes"), globalAttributes ?? getXdgGitPath("attributes")];
  return JSON.stringify([config.filter(([key]) => CONVERSION_KEY.test(key)), attributeFiles.map(versionOf)]);
}
