import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { LRUCache } from "lru-cache";
import { type Commands, detectEcosystems, LOOKED_FOR, MARKERS, READ } from "../config/detect.ts";
import { PROJECT_FILE, type ProjectConfig } from "../config/project.ts";
import { changedFiles, pathsOf } from "../git/diff.ts";
import { Outline } from "../git/outline.ts";
import { readFiles } from "../git/repository.ts";
import { quoteShellWord } from "../process/quote.ts";
import { getParentDirectory, listSelfAndAncestors, loadProjectConfigs } from "./config.ts";
import { findCargoRoot, findNodeMonorepo, listAffectedMembers } from "./monorepo.ts";
import type { Project } from "./project.ts";

/** A manifest in one of these directories is test data, not a package with checks of its own. */
const FIXTURE_DIRECTORY = /(^|\/)(tests?|specs?|testdata|fixtures?|templates?|vendor|node_modules|__\w+__)(\/|$)/;

/** One shell command of a package. */
interface Step {
  /** Where it runs, relative to the top of the repository. */
  directory: string;
  command: string;
  /** Steps with the same key have the same effect, as `cargo test --workspace` has in any crate of one workspace. */
  key: string;
  /** The key of a step that makes this one unnecessary. */
  includedIn?: string;
}

interface PackageSteps {
  setup: Step[];
  checks: Step[];
}

/** A directory that has checks of its own. */
interface Package {
  directory: string;
  config: Pick<ProjectConfig, "setup" | "checks">;
}

/** The checks that cover one diff. */
export interface CheckPlan {
  /** The project first, then each other package that the diff affects. */
  packages: Package[];
  /** Shell commands to run in the project's directory. It starts with `baseChecks`. */
  checks: string[];
  /** The checks of the packages that the base has too. */
  baseChecks: string[];
  /** `baseChecks` as they are written, by the directory in which they run. */
  baseChecksByDirectory: Map<string, string[]>;
}

const detectionCache = new LRUCache<string, PackageSteps>({ max: 256 });

/** What `xone.toml` says and, where it is silent, what the files at `commit` imply, for the project alone. */
export async function commandsAt(project: Project, commit: string): Promise<Commands> {
  const { setup, checks } = await resolveSteps(project, commit, getOwnPackage(project));
  return { setup: joinSetupSteps(project, setup), checks: checks.map((step) => formatStep(project, step)) };
}

/**
 * Returns the checks for the diff from `base` to `head`: the project's own, and those of each other package that the
 * diff touches or that depends on such a package. They come from `base`, so that a task cannot choose them, except for
 * a package that only `head` has. `chosenChecks` replaces them all.
 */
export async function resolveCheckPlan(
  project: Project,
  { base, head }: { base: string; head: string },
  chosenChecks: string[] | null = null,
): Promise<CheckPlan> {
  const own = getOwnPackage(project);
  if (chosenChecks) {
    const baseChecksByDirectory = new Map([[own.directory, chosenChecks]]);
    return { packages: [own], checks: chosenChecks, baseChecks: chosenChecks, baseChecksByDirectory };
  }
  const paths = pathsOf(await changedFiles(project.repository, base, head));
  const [baseOutline, headOutline] = await Promise.all([
    Outline.read(project.repository, base),
    Outline.read(project.repository, head),
  ]);
  const isOtherAtHead = ({ directory }: Package) =>
    directory !== own.directory && (directory === "" || headOutline.has(directory));
  const basePackages = [own, ...(await listAffectedPackages(project, baseOutline, paths)).filter(isOtherAtHead)];
  const newPackages = (await listAffectedPackages(project, headOutline, paths)).filter(
    ({ directory }) => !basePackages.some((other) => other.directory === directory),
  );

  const listCheckSteps = async (commit: string, packages: Package[]) =>
    (await Promise.all(packages.map((each) => resolveSteps(project, commit, each)))).flatMap(({ checks }) => checks);
  const baseSteps = dropRedundantSteps(await listCheckSteps(base, basePackages));
  const newSteps = dropRedundantSteps(await listCheckSteps(head, newPackages), baseSteps);
  const stepsByDirectory = Map.groupBy(baseSteps, ({ directory }) => directory);
  return {
    packages: [...basePackages, ...newPackages],
    checks: [...baseSteps, ...newSteps].map((step) => formatStep(project, step)),
    baseChecks: baseSteps.map((step) => formatStep(project, step)),
    baseChecksByDirectory: new Map(
      [...stepsByDirectory].map(([directory, steps]) => [directory, steps.map(({ command }) => command)]),
    ),
  };
}

/** Returns the one shell command that installs those of `packages` that `commit` has. Null if none needs any. */
export async function resolveSetup(project: Project, commit: string, packages: Package[]): Promise<string | null> {
  const isAtCommit = async ({ directory }: Package) =>
    directory === project.subdir || directory === "" || (await Outline.read(project.repository, commit)).has(directory);
  const steps: Step[] = [];
  for (const each of packages) {
    if (await isAtCommit(each)) steps.push(...(await resolveSteps(project, commit, each)).setup);
  }
  return joinSetupSteps(project, dropRedundantSteps(steps));
}

/** Returns the `xone.toml` of each directory that has one and contains one of `paths`. */
export async function loadConfigsAbove(
  { repository, target, subdir, config }: Project,
  outline: Outline,
  paths: string[],
): Promise<Map<string, ProjectConfig>> {
  const directories = new Set(paths.flatMap((path) => listSelfAndAncestors(getParentDirectory(path))));
  const mayHaveConfig = (directory: string) =>
    outline.has(posix.join(directory, PROJECT_FILE)) || existsSync(join(repository.root, directory, PROJECT_FILE));
  const candidates = [...directories].filter((directory) => directory !== subdir && mayHaveConfig(directory));
  return (await loadProjectConfigs(repository, target, candidates)).set(subdir, config);
}

const getOwnPackage = ({ subdir, config }: Project): Package => ({ directory: subdir, config });

/** Returns the packages of `outline` that own one of `paths`, or a workspace member that those paths affect. */
async function listAffectedPackages(project: Project, outline: Outline, paths: string[]): Promise<Package[]> {
  const { repository, subdir, config } = project;
  const coversRepository = subdir === "" && config.checks !== undefined;
  const monorepo = coversRepository ? null : await findNodeMonorepo(repository, outline, subdir);
  const members = monorepo ? listAffectedMembers(monorepo, paths) : [];
  const affectedPaths = [...paths, ...members.map((member) => posix.join(member, "package.json"))];
  const configs = await loadConfigsAbove(project, outline, affectedPaths);

  const findOwner = async (directory: string): Promise<Package | undefined> => {
    const candidates = listSelfAndAncestors(directory).map((each) => ({
      directory: each,
      config: configs.get(each) ?? {},
    }));
    // Checks that the user wrote stand for everything below their `xone.toml`.
    const configured = candidates.find((candidate: Package) => candidate.config.checks !== undefined);
    if (configured) return configured;
    for (const candidate of candidates) {
      const { directory } = candidate;
      const isFixture =
        FIXTURE_DIRECTORY.test(posix.relative(`/${subdir}`, `/${directory}`)) && !members.includes(directory);
      if (isFixture || !MARKERS.some((name) => outline.has(posix.join(directory, name)))) continue;
      if ((await resolveSteps(project, outline.commit, candidate)).checks.length > 0) return candidate;
    }
    return undefined;
  };
  const owners = new Map<string, Package>();
  for (const directory of new Set(affectedPaths.map(getParentDirectory))) {
    const owner = await findOwner(directory);
    if (owner) owners.set(owner.directory, owner);
  }
  return [...owners.values()].sort((a, b) => (a.directory < b.directory ? -1 : 1));
}

async function resolveSteps(project: Project, commit: string, { directory, config }: Package): Promise<PackageSteps> {
  const needsDetection = config.setup === undefined || config.checks === undefined;
  const detected = needsDetection ? await detectSteps(project, commit, directory) : { setup: [], checks: [] };
  const createSteps = (commands: string[]) => commands.map((command) => createStep(directory, command));
  return {
    setup: config.setup === undefined ? detected.setup : createSteps([config.setup.trim()].filter(Boolean)),
    checks: config.checks === undefined ? detected.checks : createSteps(config.checks),
  };
}

const createStep = (directory: string, command: string, scope = directory): Step => ({
  directory,
  command,
  key: `${scope}\0${command}`,
});

async function detectSteps({ repository }: Project, commit: string, directory: string): Promise<PackageSteps> {
  const cacheKey = `${commit}:${directory}`;
  const cached = detectionCache.get(cacheKey);
  if (cached) return cached;

  const outline = await Outline.read(repository, commit);
  const mayBeMember = directory !== "" && outline.has(posix.join(directory, "package.json"));
  const monorepo = mayBeMember ? await findNodeMonorepo(repository, outline, directory) : null;
  const installRoot = monorepo?.root ?? directory;
  const getPath = (name: string) =>
    name.startsWith("/") ? posix.join(installRoot, name.slice(1)) : posix.join(directory, name);
  const isPresent = (name: string) => outline.has(getPath(name));
  const files = await readFiles(repository, commit, READ.filter(isPresent).map(getPath));
  const presentNames = [...READ, ...LOOKED_FOR].filter(isPresent);
  const ecosystems = detectEcosystems(new Map(presentNames.map((name) => [name, files.get(getPath(name)) ?? ""])));

  const steps: PackageSteps = { setup: [], checks: [] };
  for (const { name, setup, checks } of ecosystems) {
    const scope = name === "cargo" ? await findCargoRoot(repository, outline, directory) : directory;
    // In a member's directory, npm would install only that member's dependencies.
    if (setup) steps.setup.push(name === "node" ? createStep(installRoot, setup) : createStep(directory, setup, scope));
    for (const command of checks) {
      const isRunByRoot = name === "node" && monorepo?.hasRecursiveTest && installRoot !== directory;
      const includedIn = isRunByRoot ? createStep(installRoot, command).key : undefined;
      steps.checks.push({ ...createStep(directory, command, scope), includedIn });
    }
  }
  detectionCache.set(cacheKey, steps);
  return steps;
}

/** Returns `steps` without those that repeat another, or that another one or one of `earlierSteps` includes. */
function dropRedundantSteps(steps: Step[], earlierSteps: Step[] = []): Step[] {
  const all = [...earlierSteps, ...steps];
  const isFirst = (step: Step) => all.find(({ key }) => key === step.key) === step;
  return steps.filter((step) => isFirst(step) && !all.some(({ key }) => key === step.includedIn));
}

/** Returns the command that runs `step` from the project's directory. */
function formatStep({ subdir }: Project, { directory, command }: Step): string {
  if (directory === subdir) return command;
  const path = quoteShellWord(posix.relative(`/${subdir}`, `/${directory}`).replace(/^-/, "./-"));
  return /[;|\n]|(?<!&)&(?!&)/.test(command) ? `cd ${path} || exit; ${command}` : `cd ${path} && ${command}`;
}

function joinSetupSteps(project: Project, steps: Step[]): string | null {
  const commands = steps.map((step) => formatStep(project, step));
  if (commands.length < 2) return commands[0] ?? null;
  const needsSubshell = (command: string) => /[;|\n#]|(?<!&)&(?!&)|\bcd\b/.test(command);
  const isolate = (command: string) => (command.includes("#") ? `(${command}\n)` : `(${command})`);
  return commands.map((command) => (needsSubshell(command) ? isolate(command) : command)).join(" && ");
}
