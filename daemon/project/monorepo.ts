import { posix } from "node:path";
import { LRUCache } from "lru-cache";
import picomatch from "picomatch";
import { parse as parseToml } from "smol-toml";
import * as z from "zod";
import { isManifest, parsePackage } from "../config/detect.ts";
import type { Outline } from "../git/outline.ts";
import { type Repository, readFiles } from "../git/repository.ts";
import { getParentDirectory, listSelfAndAncestors } from "./config.ts";

const Globs = z.array(z.string()).catch([]);
const PackageGlobs = z.union([
  z.array(z.string()),
  z.object({ packages: Globs }).transform(({ packages }) => packages),
]);
const CargoManifest = z.object({ workspace: z.object({ exclude: Globs }) });

const RECURSIVE_SCRIPT =
  /(^|\s)(-r|--recursive|-ws|--workspaces)(\s|$)|\bworkspaces (foreach|run)\b|\b(turbo|lerna|run-many)\b/;
const FILTERED_SCRIPT = /(^|\s)(--filter|-F|--scope|--since|--include|--exclude|--ignore|--projects|--affected)\b/;

/** An npm, pnpm or Yarn workspace. Directories are relative to the top of the repository. */
export interface NodeMonorepo {
  root: string;
  members: string[];
  /** For each member, the members that list it as a dependency. */
  dependents: Map<string, string[]>;
  /** The `test` script of the root runs that of every member. */
  hasRecursiveTest: boolean;
}

/** Keyed by the content of the manifests, which most commits leave unchanged. */
const monorepoCache = new LRUCache<string, { monorepo: NodeMonorepo | null }>({ max: 64 });

/** Returns the monorepo of `outline` that has `directory` as its root or as a member. */
export async function findNodeMonorepo(
  repository: Repository,
  outline: Outline,
  directory: string,
): Promise<NodeMonorepo | null> {
  for (const root of listSelfAndAncestors(directory)) {
    if (!outline.has(posix.join(root, "package.json")) && !outline.has(posix.join(root, "pnpm-workspace.yaml")))
      continue;
    const cacheKey = `${outline.digest(isManifest)} ${root}`;
    const { monorepo } = monorepoCache.get(cacheKey) ?? { monorepo: await readNodeMonorepo(repository, outline, root) };
    monorepoCache.set(cacheKey, { monorepo });
    if (monorepo && (root === directory || monorepo.members.includes(directory))) return monorepo;
  }
  return null;
}

async function readNodeMonorepo(repository: Repository, outline: Outline, root: string): Promise<NodeMonorepo | null> {
  const getManifestPath = (directory: string) => posix.join(directory, "package.json");
  const pnpmPath = posix.join(root, "pnpm-workspace.yaml");
  const rootFiles = await readFiles(repository, outline.commit, [getManifestPath(root), pnpmPath]);
  const rootManifest = parsePackage(rootFiles.get(getManifestPath(root)));
  const pnpmText = rootFiles.get(pnpmPath);
  const declared = pnpmText === undefined ? rootManifest.workspaces : await parseYaml(pnpmText);
  const members = listMembers(outline, root, PackageGlobs.safeParse(declared).data ?? []);
  if (members.length === 0) return null;

  const texts = await readFiles(repository, outline.commit, members.map(getManifestPath));
  const manifests = members.map((member) => ({ member, ...parsePackage(texts.get(getManifestPath(member))) }));
  const dependentsByName = new Map<string, string[]>();
  for (const { member, dependencies, devDependencies, optionalDependencies, peerDependencies } of manifests) {
    const names = Object.keys({ ...dependencies, ...devDependencies, ...optionalDependencies, ...peerDependencies });
    for (const name of names) dependentsByName.getOrInsert(name, []).push(member);
  }
  const testScript = String(rootManifest.scripts.test ?? "");
  return {
    root,
    members,
    dependents: new Map(manifests.map(({ member, name }) => [member, dependentsByName.get(name) ?? []])),
    hasRecursiveTest: RECURSIVE_SCRIPT.test(testScript) && !FILTERED_SCRIPT.test(testScript),
  };
}

async function parseYaml(text: string): Promise<unknown> {
  // In a bundle, a CommonJS module has only its default export.
  const { default: yaml } = await import("yaml");
  const document = yaml.parseDocument(text);
  return document.errors.length === 0 ? document.toJS() : null;
}

function listMembers(outline: Outline, root: string, globs: string[]): string[] {
  const resolveGlob = (glob: string) => posix.join(root, glob.replace(/^!/, ""), "package.json");
  const included = globs.filter((glob) => !glob.startsWith("!")).map(resolveGlob);
  if (included.length === 0) return [];
  const ignore = ["**/node_modules/**", ...globs.filter((glob) => glob.startsWith("!")).map(resolveGlob)];
  const isMemberManifest = picomatch(included, { ignore });
  const manifests = outline.files().filter((path) => path.endsWith("package.json") && isMemberManifest(path));
  return manifests.map(getParentDirectory).filter((member) => member !== root);
}

/** Returns the members of `monorepo` that contain one of `paths`, and those that depend on them at any depth. */
export function listAffectedMembers({ root, members, dependents }: NodeMonorepo, paths: string[]): string[] {
  const memberSet = new Set(members);
  const affected = new Set<string>();
  for (const path of paths) {
    const directories = listSelfAndAncestors(getParentDirectory(path));
    const member = directories.find((directory) => memberSet.has(directory));
    if (member !== undefined) affected.add(member);
    // Any member may use the root's lockfile, settings and scripts.
    else if (directories.includes(root) && !/\.(md|mdx|rst|txt)$/i.test(path)) return members;
  }
  for (const member of affected) for (const dependent of dependents.get(member) ?? []) affected.add(dependent);
  return members.filter((member) => affected.has(member));
}

/** Returns the root of the Cargo workspace that the crate in `directory` belongs to, or `directory` itself. */
export async function findCargoRoot(repository: Repository, outline: Outline, directory: string): Promise<string> {
  const getManifestPath = (root: string) => posix.join(root, "Cargo.toml");
  const roots = listSelfAndAncestors(directory).filter((root) => outline.has(getManifestPath(root)));
  if (roots.length < 2) return directory;
  const texts = await readFiles(repository, outline.commit, roots.map(getManifestPath));
  for (const root of roots) {
    const manifest = await Promise.try(() =>
      CargoManifest.parse(parseToml(texts.get(getManifestPath(root)) ?? "")),
    ).catch(() => null);
    const isExcluded = (path: string) =>
      listSelfAndAncestors(directory).includes(posix.join(root, path).replace(/\/$/, ""));
    if (manifest && !manifest.workspace.exclude.some(isExcluded)) return root;
  }
  return directory;
}
