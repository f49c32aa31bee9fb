import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";

export const CACHE = resolve(process.env.XONE_SCORECARD_CACHE ?? join(homedir(), ".cache", "xone-scorecard"));

const npm = (cwd, ...args) =>
  execFileSync("npm", [...args, "--ignore-scripts", "--loglevel=error"], { cwd, encoding: "utf8" }).trim();

/** A folder of the cache appears whole or not at all. */
function cached(name, fill) {
  const folder = join(CACHE, name);
  if (existsSync(folder)) return folder;
  const staging = `${folder}.${process.pid}`;
  mkdirSync(staging, { recursive: true });
  try {
    fill(staging);
    renameSync(staging, folder);
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
  return folder;
}

/** The files of a release, as published. */
export const published = (release) =>
  cached(`releases/${release}`, (folder) => {
    const tarball = npm(folder, "pack", release);
    execFileSync("tar", ["xzf", tarball, "--strip-components=1"], { cwd: folder });
    rmSync(join(folder, tarball));
  });

/** A `node_modules` with these packages. They are installed once. */
export function installed(packages) {
  const install = (folder) => npm(folder, "install", "--prefix", folder, "--no-audit", "--no-fund", ...packages);
  return join(cached(`tools/${packages.join("+")}`, install), "node_modules");
}

/** A `setup` command that gives a project these packages. */
export const linking = (packages) => `ln -sfn '${installed(packages)}' node_modules`;
