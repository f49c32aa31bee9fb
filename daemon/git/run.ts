import { isAbsolute } from "node:path";
import { runOwn, type Within } from "../process/child.ts";
import { withDeadline } from "../process/deadline.ts";

export type ConfigEntry = [key: string, value: string];

/** Where git runs: its folder, and the variables that name its repository. */
export interface GitPlace {
  cwd: string;
  env?: Record<string, string>;
  /** The work tree that git moves to once it runs. Starting there would let a version manager read its settings. */
  tree?: string;
  within?: Within;
  /** It is the person's own checkout, whose index keeps the shape that their config gives it. */
  personal?: boolean;
  /** Replaces the daemon's environment. `env` is added to it. */
  baseEnv?: Record<string, string>;
  /** Returns the overrides that depend on the user's current config. */
  loadConfigOverrides?(): Promise<ConfigEntry[]>;
  /** Further config overrides. */
  config?: ConfigEntry[];
}

export interface GitOptions {
  stdin?: string | Buffer;
  signal?: AbortSignal;
  /** Exit codes besides 0 that are an answer rather than a failure. */
  accept?: number[];
  maxBytes?: number;
}

export class GitError extends Error {}

const TIMEOUT_MINUTES = 20;

/** These hold whatever the person's config says. */
const SETTINGS = [
  // Nothing from a workspace may run.
  "core.hooksPath=/dev/null",
  "core.fsmonitor=false",
  "submodule.recurse=false",
  // Mixed line ends must not stop work from being saved.
  "core.safecrlf=false",
  // Objects and refs are on disk before the store names them.
  "core.fsync=objects,reference,pack-metadata",
  "core.fsyncMethod=batch",
  "core.quotePath=false",
  "gc.auto=0",
  "maintenance.auto=false",
];

/** A private index is whole, stands alone and misses no change. */
const PRIVATE_INDEX = [
  "core.sparseCheckout=false",
  "index.sparse=false",
  "core.splitIndex=false",
  "core.untrackedCache=false",
  "core.ignoreStat=false",
  "core.trustctime=true",
  "core.checkStat=default",
];

// A daemon started from a hook or an alias inherits variables that point git at that repository.
const HARMLESS = /^GIT_(CONFIG_(GLOBAL|SYSTEM|NOSYSTEM)|(AUTHOR|COMMITTER)_(NAME|EMAIL)|EXEC_PATH|SSH.*|SSL.*|LFS.*)$/;
// A relative or empty entry in one of these would name a workspace.
const PATH_LIST = /^(PATH|(DY)?LD_LIBRARY_PATH|XDG_CONFIG_HOME|GIT_(EXEC_PATH|CONFIG_(GLOBAL|SYSTEM)))$/;
export const ENV: Record<string, string> = {
  ...Object.fromEntries(
    Object.entries(process.env)
      .filter(([name]) => !name.startsWith("GIT_") || HARMLESS.test(name))
      .map(([name, value = ""]) => [
        name,
        PATH_LIST.test(name) ? value.split(":").filter(isAbsolute).join(":") : value,
      ]),
  ),
  LC_ALL: "C",
  GIT_TERMINAL_PROMPT: "0",
  GIT_OPTIONAL_LOCKS: "0",
};

export function runGit(place: GitPlace, args: string[], { stdin, signal, accept = [], maxBytes }: GitOptions = {}) {
  const reason = new GitError(`git ${args[0]} did not finish within ${TIMEOUT_MINUTES} minutes`);
  return withDeadline({ limitMs: TIMEOUT_MINUTES * 60_000, reason, parent: signal }, async (signal) => {
    const { cwd, tree, within } = place;
    const settings = [...SETTINGS, ...(place.personal ? [] : PRIVATE_INDEX)].flatMap((setting) => ["-c", setting]);
    const command = ["git", ...(tree ? ["-C", tree] : []), ...settings, ...args];
    const overrides = [...((await place.loadConfigOverrides?.()) ?? []), ...(place.config ?? [])];
    const env = { ...(place.baseEnv ?? ENV), ...place.env, ...encodeConfigVariables(overrides) };
    const result = await runOwn({ command, cwd, env, stdin, signal, maxBytes, within });
    signal.throwIfAborted();
    if (result.code === 0 || result.overflowed || accept.includes(result.code ?? -1)) return result;
    const complaint = complaintIn(result.stderr);
    throw new GitError(`git ${args[0]} failed: ${complaint || `it ended with ${result.signal ?? result.code}`}`);
  });
}

/** Returns the environment variables that add `entries` to git's config. */
export function encodeConfigVariables(entries: ConfigEntry[]): Record<string, string> {
  const variables = entries.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${index}`, key],
    [`GIT_CONFIG_VALUE_${index}`, value],
  ]);
  return { GIT_CONFIG_COUNT: String(entries.length), ...Object.fromEntries(variables) };
}

/** Git's last lines are often only advice. */
export function complaintIn(stderr: string): string {
  const lines = stderr.trim().split("\n");
  const errors = lines.filter((line) => /^(fatal|error):/.test(line));
  return (errors.length > 0 ? errors : lines).slice(-3).join(" ");
}

/** Returns what git printed, without the last newline. */
export async function git(place: GitPlace, args: string[], options?: GitOptions): Promise<string> {
  return (await runGit(place, args, options)).stdout.toString().replace(/\n$/, "");
}

/** Splits the output of a command that was given `-z`. */
export function records(output: string): string[] {
  return output.split("\0").slice(0, -1);
}

/** Splits the output of a command that prints one item on each line. */
export function splitLines(output: string): string[] {
  return output.split("\n").filter(Boolean);
}
