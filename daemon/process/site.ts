import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join } from "node:path";
import type { Paths } from "../../shared/paths.ts";
import type { UserConfig } from "../config/user.ts";
import type { Project } from "../project/project.ts";
import { childEnvironment } from "./environment.ts";
import { findEnvFiles } from "./sandbox/env-files.ts";

/** Where a task's programs run, and what they may touch. */
export interface Site {
  /** The top of the workspace, with no symlink in its path. */
  root: string;
  /** The project's folder: `root`, or a folder in it. */
  cwd: string;
  /** False for a judge. */
  writable: boolean;
  /** Folders outside the workspace that may be read, such as the task's attachments. */
  readable: string[];
  /** The whole environment of a child. */
  env: Record<string, string>;
  /** Those of its variables that `setup` alone gets whole: the addresses of registries that hold a login. */
  logins: Record<string, string>;
  /** Whether children run in the sandbox. The file tools keep to the bounds either way. */
  confined: boolean;
  bounds: Bounds;
  /** The `.env` files of the person's checkout. They are looked for once for each site. */
  envFiles(): Promise<string[]>;
}

/** The paths from which the sandbox's policy is made. They may hold symlinks, and need not exist. */
export interface Bounds extends ReturnType<typeof sideFolders> {
  home: string;
  /** xone's own state and settings. */
  xone: string[];
  /** The person's checkout and git directory. */
  repository: string[];
  /** What children run or are pointed at, wherever it lies. */
  programs: string[];
  /** What the person's config opens. */
  readable: string[];
  writable: string[];
}

/** What one agent's program may touch besides its site. Paths are absolute. */
export interface OwnFiles {
  /** Its own state. A folder that is missing is made. A path that ends in a slash is a folder, any other a file. */
  writable: string[];
  /** Its program, its settings and its login, which other children cannot read. */
  readable: string[];
  /** Settings among `writable` that would run code later. One that is missing is made first, with `content` if a file. */
  frozen: { path: string; content?: string }[];
  /** Files that it must be able to rewrite, but whose changes are thrown away. A folder starts empty. */
  copied: string[];
}

export interface Place {
  /** A workspace, and the folder beside it that is the daemon's own. */
  workspace: { root: string; meta: string };
  /** Null for a trial of an agent, which has no project. */
  project: Pick<Project, "repository" | "folder" | "subdir"> | null;
  readable: string[];
  config: UserConfig;
  paths: Paths;
}

/** What the sandbox keeps beside a workspace. No two workspaces share any of it, so no agent has a check's cache. */
export function sideFolders(meta: string) {
  return { temp: join(meta, "tmp"), cache: join(meta, "cache"), copies: join(meta, "copies") };
}

export function siteAt({ workspace: { root, meta }, project, readable, config, paths }: Place): Site {
  // Without its `.git`, a workspace must not pass for part of a repository above it.
  const env: Site["env"] = { ...childEnvironment(config), GIT_CEILING_DIRECTORIES: dirname(root) };
  const whole = Object.entries(childEnvironment(config, { installs: true }));
  const logins = Object.fromEntries(whole.filter(([name, value]) => value !== env[name]));
  const home = env.HOME ?? homedir();
  const expand = (path: string) => path.replace(/^~/, () => home);
  const checkouts = project ? checkoutsOf(project) : [];
  const bounds = {
    ...sideFolders(meta),
    home,
    xone: [paths.state, dirname(paths.config), paths.config, paths.keys, paths.tasks, paths.workspaces],
    repository: project ? [...checkouts, project.folder, project.repository.commonDir] : [],
    programs: programsOf(config, env),
    readable: config.sandbox_readable.map(expand),
    writable: config.sandbox_writable.map(expand),
  };
  let found: Promise<string[][]> | undefined;
  const envFiles = async () => {
    found ??= Promise.all(checkouts.map((checkout) => findEnvFiles(checkout, [paths.state])));
    return (await found).flat();
  };
  const cwd = join(root, project?.subdir ?? "");
  return { root, cwd, writable: true, readable, env, logins, confined: config.sandbox, bounds, envFiles };
}

/** A linked worktree has a main checkout too. */
function checkoutsOf({ repository: { root, commonDir } }: Pick<Project, "repository">): string[] {
  return [...new Set([root, basename(commonDir) === ".git" ? dirname(commonDir) : root])];
}

function programsOf({ agents }: UserConfig, { TMPDIR: _replaced, ...env }: Site["env"]): string[] {
  const programs = [...agents.values()].flatMap((agent) => (agent.kind === "model" ? [] : agent));
  const named = programs.flatMap(({ command = [], env }) => [...command, ...Object.values(env)]);
  const all = [process.execPath, ...named, ...Object.values(env)].flatMap((value) => value.split(":"));
  return [...new Set(all.filter((path) => isAbsolute(path) && !path.startsWith("//")))];
}
