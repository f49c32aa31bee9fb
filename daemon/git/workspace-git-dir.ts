import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { TEMPORARY_PREFIX } from "../files/atomic.ts";
import { removeTree } from "../files/tree.ts";
import { withoutLogins } from "../process/logins.ts";
import { type Checkout, copyIndex, ignorePattern } from "./checkout.ts";
import { IDENTITY } from "./commit.ts";
import { formatGitConfig, readGitConfig } from "./config.ts";
import { listFilterDriverOverrides, listFilterOverrides } from "./drivers.ts";
import { type RefMap, type Repository, SYMBOLIC_PREFIX } from "./repository.ts";
import type { ConfigEntry } from "./run.ts";

/** The content of a workspace's `.git`. */
export interface GitDirContent {
  /** The full name of the branch that is checked out, or a commit id. */
  head: string;
  refs: RefMap;
  /** Untracked paths that are not the agent's work. */
  ignoredPaths?: string[];
  /** The text of each reflog, by ref name. */
  reflogs?: Record<string, string>;
}

/** The user's settings that a workspace inherits. It is an allowlist, because other settings may hold credentials. */
const INHERITED_KEY = new RegExp(
  `^(${[
    "(filter|diff|merge|rebase|pull|rerere|apply|blame|mailmap|submodule|hooks)\\..*",
    "core\\.(autocrlf|eol|safecrlf|whitespace|attributesfile|excludesfile|checkroundtripencoding|abbrev)",
    "core\\.(filemode|symlinks|ignorecase|precomposeunicode)",
    "remote\\..+\\.(url|fetch|tagopt)",
    "branch\\..+\\.(remote|merge|rebase|mergeoptions)",
  ].join("|")})$`,
);

/**
 * Replaces the `.git` of `checkout` with a new one that borrows the objects and the settings of the user's repository.
 * Nothing that a child process does in it changes that repository.
 */
export async function createWorkspaceGitDir(checkout: Checkout, content: GitDirContent): Promise<void> {
  const { repository, root, index } = checkout;
  const { head, refs, ignoredPaths = [], reflogs = {} } = content;
  const gitDir = join(root, ".git");
  const readUserFile = (path: string) => {
    const file = join(repository.commonDir, path);
    return existsSync(file) ? readFileSync(file, "utf8") : "";
  };
  const symbolicRefs = [...refs].filter(([, value]) => value.startsWith(SYMBOLIC_PREFIX));
  const directRefs = [...refs].filter(([, value]) => !value.startsWith(SYMBOLIC_PREFIX));
  const files: Record<string, string> = {
    HEAD: head.startsWith("refs/") ? `${SYMBOLIC_PREFIX}${head}\n` : `${head}\n`,
    config: formatGitConfig(await listWorkspaceSettings(repository)),
    "packed-refs": directRefs.map(([name, id]) => `${id} ${name}\n`).join(""),
    shallow: readUserFile("shallow"),
    "objects/info/alternates": `${join(repository.commonDir, "objects")}\n`,
    "info/exclude": [readUserFile("info/exclude"), `${TEMPORARY_PREFIX}*`, ...ignoredPaths.map(ignorePattern), ""].join(
      "\n",
    ),
    "info/attributes": readUserFile("info/attributes"),
    ...Object.fromEntries(symbolicRefs.map(([name, value]) => [name, `${value}\n`])),
    ...Object.fromEntries(Object.entries(reflogs).map(([name, text]) => [`logs/${name}`, text])),
  };

  await removeTree(gitDir);
  mkdirSync(join(gitDir, "refs"), { recursive: true });
  for (const [path, text] of Object.entries(files)) {
    if (text === "") continue;
    mkdirSync(dirname(join(gitDir, path)), { recursive: true });
    writeFileSync(join(gitDir, path), text);
  }
  await copyIndex(index, join(gitDir, "index"));
}

async function listWorkspaceSettings(repository: Repository): Promise<ConfigEntry[]> {
  const { objectFormat } = repository;
  const config = await readGitConfig(repository);
  const inherited = config.filter(([key]) => INHERITED_KEY.test(key));
  const remoteUrlKeys = inherited.map(([key]) => key).filter((key) => /^remote\..+\.url$/.test(key));
  const formatSettings: ConfigEntry[] = [["core.repositoryformatversion", objectFormat === "sha1" ? "0" : "1"]];
  if (objectFormat !== "sha1") formatSettings.push(["extensions.objectformat", objectFormat]);
  return [
    ...formatSettings,
    ...inherited.map(([key, value]): ConfigEntry => [key, withoutLogins(value)]),
    ...listFilterOverrides(config, repository, { includesLfs: false }),
    ...listFilterDriverOverrides(config, repository.gitDir),
    ...remoteUrlKeys.map((key): ConfigEntry => [key.replace(/url$/, "pushurl"), "/dev/null/xone-tasks-cannot-push"]),
    ["user.name", IDENTITY.name],
    ["user.email", IDENTITY.email],
    ["commit.gpgsign", "false"],
    ["gc.auto", "0"],
    ["maintenance.auto", "false"],
  ];
}
