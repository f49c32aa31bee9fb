import { existsSync, mkdirSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { inspect } from "../../files/tree.ts";
import type { Site } from "../site.ts";
import { contains } from "./policy.ts";
import { CARGO_SETTINGS, cargoHome } from "./tokens.ts";

/** Each tool's folder in a workspace's cache, by the variable that sends it there. */
const FOLDERS = {
  XDG_CACHE_HOME: "",
  NPM_CONFIG_CACHE: "npm",
  COREPACK_HOME: "corepack",
  PNPM_HOME: "pnpm",
  PNPM_CONFIG_STORE_DIR: "pnpm/store",
  YARN_GLOBAL_FOLDER: "yarn-global",
  BUN_INSTALL_CACHE_DIR: "bun",
  PUPPETEER_CACHE_DIR: "puppeteer",
  CARGO_HOME: "cargo",
  GOPATH: "go",
  GOMODCACHE: "go/pkg/mod",
  GOCACHE: "go-build",
  PIP_CACHE_DIR: "pip",
  UV_CACHE_DIR: "uv",
  POETRY_CACHE_DIR: "poetry",
  GRADLE_USER_HOME: "gradle",
  CCACHE_DIR: "ccache",
};

/** The site's environment, with every package manager sent to the workspace's own cache. */
export function withCaches({ env, bounds: { cache, home } }: Site): Record<string, string> {
  const kept = Object.entries(env).filter(([name]) => !(name.toUpperCase() in FOLDERS));
  const moved = Object.entries(FOLDERS).map(([name, folder]) => [name, join(cache, folder)]);
  // No package manager installs these, so a project counts on the person's.
  const browsers = join(env.XDG_CACHE_HOME ?? join(home, ".cache"), "ms-playwright");
  return {
    ...(existsSync(browsers) && { PLAYWRIGHT_BROWSERS_PATH: browsers }),
    ...Object.fromEntries([...kept, ...moved]),
  };
}

/** Cargo keeps its settings and its cache in one folder, so the settings have to follow the cache. */
export function linkCargoSettings({ env, root, bounds: { cache, home } }: Site): void {
  const [theirs, ours] = [cargoHome(home, env), join(cache, FOLDERS.CARGO_HOME)];
  // Cargo also reads the config in each .cargo above the project, and would then add its lists up twice.
  const foundAnyway = theirs.endsWith("/.cargo") && contains(dirname(theirs), root);
  for (const name of CARGO_SETTINGS.filter((name) => !(foundAnyway && name.startsWith("config")))) {
    if (!existsSync(join(theirs, name))) continue;
    if (!inspect(ours)?.isDirectory()) rmSync(ours, { force: true });
    mkdirSync(ours, { recursive: true });
    if (!inspect(join(ours, name))) symlinkSync(join(theirs, name), join(ours, name));
  }
}
