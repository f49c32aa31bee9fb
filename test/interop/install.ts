import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { PRESETS } from "../../daemon/agents/acp/presets.ts";

/** Returns the folder that holds a preset's program, laid out as `xonectl agent install` would. Runs none of it. */
export function install(name, cache) {
  const pinned = PRESETS[name].package;
  const folder = join(cache, pinned.replaceAll("/", "-"));
  if (existsSync(folder)) return folder;

  console.log(`Installing ${pinned}`);
  const staging = `${folder}.${process.pid}`;
  mkdirSync(staging, { recursive: true });
  try {
    // An install script could start the agent, and here the network is still open.
    const options = ["--prefix", staging, "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"];
    execFileSync("npm", ["install", ...options, pinned], { cwd: staging, stdio: "inherit" });
    renameSync(staging, folder);
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
  return folder;
}
