import { createHash, randomUUID } from "node:crypto";
import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { entriesOf, inspect, isPresent } from "../../files/tree.ts";
import type { OwnFiles, Site } from "../site.ts";
import type { Policy } from "./policy.ts";
import { settingsFiles } from "./tokens.ts";
import type { Copy } from "./wishes.ts";

const PRIVATE = { recursive: true, mode: 0o700 };

/** Makes what is missing. A rule can only cover what exists, and a child could make a missing setting itself. */
export function makeMissing({ bounds }: Site, own: OwnFiles): void {
  const folders = own.writable.filter((path) => path.endsWith("/"));
  for (const folder of [bounds.temp, bounds.cache, bounds.copies, ...folders]) mkdirSync(folder, PRIVATE);
  const makeable = own.copied.filter((path) => path.endsWith("/") || folders.some((top) => path.startsWith(top)));
  const settings: OwnFiles["frozen"] = [...own.frozen, ...makeable.map((path) => ({ path }))];
  for (const { path, content = path.endsWith(".json") ? "{}\n" : "" } of settings) {
    if (isPresent(resolve(path))) continue;
    mkdirSync(path.endsWith("/") ? path : dirname(path), PRIVATE);
    if (!path.endsWith("/")) writeFileSync(path, content, { mode: 0o600, flag: "wx" });
  }
}

/** A fresh copy of each file, and an empty stand-in for each folder. */
export function copyOwn({ bounds }: Site, own: OwnFiles): Copy[] {
  const present = own.copied.filter((path) => existsSync(path));
  return present.map((path) => {
    const source = join(bounds.copies, randomUUID());
    if (path.endsWith("/")) mkdirSync(source);
    else copyFileSync(path, source);
    return { path, source };
  });
}

/** Copies those of the person's settings files that hold a token which this child must not have. */
export function filterSettings({ bounds, env }: Site, installs: boolean): (Copy & { variable?: string })[] {
  const projectSettings = () => bounds.repository.map((folder) => textOf(join(folder, ".npmrc"))).join("\n");
  const gitDirs = bounds.repository.filter(isGitDir).flatMap(gitDirsFrom);
  const files = settingsFiles({ ...bounds, gitDirs }, env, installs ? { projectSettings: projectSettings() } : null);
  return files.flatMap(({ path, variable, filter }) => {
    const text = textOf(path);
    const filtered = filter(text);
    if (filtered === text) return [];
    const source = join(bounds.copies, createHash("sha256").update(filtered).digest("hex"));
    mkdirSync(bounds.copies, PRIVATE);
    if (!existsSync(source)) writeFileSync(source, filtered, { mode: 0o600 });
    return { path, source, variable };
  });
}

const isGitDir = (folder: string) => ["HEAD", "objects"].every((name) => existsSync(join(folder, name)));

/** With those of its submodules, whose addresses repeat the token of the one that they are relative to. */
function gitDirsFrom(folder: string): string[] {
  if (isGitDir(folder)) return [folder, ...gitDirsFrom(join(folder, "modules"))];
  return entriesOf(folder).flatMap((entry) => (entry.isDirectory() ? gitDirsFrom(join(folder, entry.name)) : []));
}

function textOf(file: string): string {
  try {
    return existsSync(file) ? readFileSync(file, "utf8") : "";
  } catch {
    return "";
  }
}

/** bubblewrap makes its mount points in the temp folder, and would follow a symlink that a child left in their place. */
export function clearMountPoints({ bounds }: Site, { rules, links }: Policy): void {
  const temp = rules.find(({ source }) => source === bounds.temp)?.path;
  for (const entry of [...rules, ...links].filter(({ path }) => dirname(path) === temp)) {
    const path = bounds.temp + entry.path.slice(temp?.length);
    const stats = inspect(path);
    const fits = "folder" in entry && (entry.folder ? stats?.isDirectory() : stats?.isFile());
    if (!fits) rmSync(path, { recursive: true, force: true });
  }
}
