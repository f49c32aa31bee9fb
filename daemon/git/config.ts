import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { LRUCache } from "lru-cache";
import { xdgFolder } from "../../shared/paths.ts";
import { versionOf } from "../files/tree.ts";
import { type ConfigEntry, git, records } from "./run.ts";

interface GitDirectories {
  gitDir: string;
  commonDir: string;
}

interface CachedConfig {
  entries: Promise<ConfigEntry[]>;
  /** The version of each file that the entries depend on, by path. */
  fileVersions: Map<string, string>;
}

/** Bounds how long a file that did not exist, such as the target of an `include`, can go unnoticed. */
const CACHE_TTL_MS = 5000;

const cache = new LRUCache<string, CachedConfig>({ max: 100, ttl: CACHE_TTL_MS });

/** Returns the path of the file `name` in git's XDG config directory. */
export function getXdgGitPath(name: string): string {
  return join(xdgFolder(process.env.XDG_CONFIG_HOME, ".config"), "git", name);
}

/** Returns the user's git config for a repository in the order that git applies it, with includes resolved. */
export function readGitConfig({ gitDir, commonDir }: GitDirectories): Promise<ConfigEntry[]> {
  const cached = cache.get(gitDir);
  if (cached?.fileVersions.entries().every(([path, version]) => versionOf(path) === version)) return cached.entries;

  const paths = [
    join(commonDir, "config"),
    join(gitDir, "config.worktree"),
    // `includeIf "onbranch:…"` depends on it.
    join(gitDir, "HEAD"),
    process.env.GIT_CONFIG_GLOBAL ?? join(homedir(), ".gitconfig"),
    getXdgGitPath("config"),
  ];
  const fileVersions = new Map(paths.map((path) => [path, versionOf(path)]));
  const entries = loadEntries(gitDir, fileVersions);
  cache.set(gitDir, { entries, fileVersions });
  entries.catch(() => cache.delete(gitDir));
  return entries;
}

/** Lists the config of `gitDir`, and adds each file that contributed an entry to `fileVersions`. */
async function loadEntries(gitDir: string, fileVersions: Map<string, string>): Promise<ConfigEntry[]> {
  const context = { cwd: gitDir, env: { GIT_DIR: gitDir } };
  const fields = records(await git(context, ["config", "-z", "--list", "--show-origin"]));
  const entries: ConfigEntry[] = [];
  for (let index = 0; index < fields.length; index += 2) {
    const [origin = "", entry = ""] = fields.slice(index, index + 2);
    // The other entries are the daemon's own command-line overrides.
    if (!origin.startsWith("file:")) continue;
    fileVersions.getOrInsertComputed(resolve(gitDir, origin.slice("file:".length)), versionOf);
    const [key = "", ...valueLines] = entry.split("\n");
    entries.push([key, valueLines.length > 0 ? valueLines.join("\n") : "true"]);
  }
  return entries;
}

/** Returns the effective value of `key`, which must have a lowercase section and variable name. */
export function findConfigValue(entries: ConfigEntry[], key: string): string | undefined {
  return entries.findLast(([name]) => name === key)?.[1];
}

/** Serializes `entries` as the text of a git config file. */
export function formatGitConfig(entries: ConfigEntry[]): string {
  const quoteValue = (text: string) => `"${text.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
  const lines = entries.map(([key, value]) => {
    const [, section, subsection, variable] = /^([^.]+)\.(?:(.*)\.)?([^.]+)$/.exec(key) ?? [];
    const header = subsection === undefined ? section : `${section} ${quoteValue(subsection)}`;
    return `[${header}]\n\t${variable} = ${quoteValue(value)}\n`;
  });
  return lines.join("");
}
