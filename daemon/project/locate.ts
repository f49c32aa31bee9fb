import { existsSync, realpathSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import { messageOf, Refusal } from "../../shared/errors.ts";
import { MARKERS } from "../config/detect.ts";
import { ProjectConfig } from "../config/project.ts";
import { Outline } from "../git/outline.ts";
import { findRepository, type Repository } from "../git/repository.ts";
import { GitError } from "../git/run.ts";
import { listSelfAndAncestors, loadProjectConfigs } from "./config.ts";
import type { Project } from "./project.ts";
import { noteRepository } from "./recent.ts";

const HEADS = "refs/heads/";

/** Finds the project that holds `given`, and where a new task would start. Refuses one that cannot take a task. */
export async function locateProject(
  given: string,
  onto?: string,
): Promise<{ project: Project; target: string; tip: string }> {
  if (!statSync(given, { throwIfNoEntry: false })?.isDirectory()) {
    throw new Refusal("not-a-repository", `${given} is not a folder.`, "Name a project's folder with --project.");
  }
  const start = realpathSync(given);
  const revision = onto === undefined ? "HEAD" : HEADS + onto;
  // The brackets make this match the one branch, and not those under xone/.
  const questions = [revision, "--symbolic-full-name", revision, `--glob=${HEADS}xon[e]`, "--"];
  const { repository, resolved } = await findRepository(start, questions).catch(async (error) => {
    throw error instanceof GitError ? await diagnose(start, onto) : error;
  });
  const [tip = "", ref = "", obstacle] = resolved;

  if (onto !== undefined && ref !== revision) throw noSuchBranch(onto);
  if (!ref.startsWith(HEADS)) {
    throw new Refusal("invalid", "No branch is checked out.", "Name the branch to start from with --onto.");
  }
  if (obstacle !== "--") {
    const cause = 'A branch is named "xone", so git cannot make the branches xone/….';
    throw new Refusal("invalid", cause, "git branch -m xone xone-main");
  }

  const target = ref.slice(HEADS.length);
  const { subdir, config } = await findProjectDirectory(repository, target, relative(repository.root, start));
  if (subdir !== "" && !(await Outline.read(repository, tip)).has(subdir)) {
    const cause = `The folder ${subdir} is in no commit of ${target}.`;
    throw new Refusal("no-commit", cause, "Commit it, or name another folder with --project.");
  }
  const project = { repository, subdir, folder: join(repository.root, subdir), target, config };
  noteRepository(project.folder, tip, repository);
  return { project, target, tip };
}

/** Returns the nearest directory at or above `start` with a `xone.toml` for `target`, else with a manifest. */
async function findProjectDirectory(
  repository: Repository,
  target: string,
  start: string,
): Promise<{ subdir: string; config: ProjectConfig }> {
  const directories = listSelfAndAncestors(start);
  for (const subdir of directories) {
    const config = (await loadProjectConfigs(repository, target, [subdir])).get(subdir);
    if (config) return { subdir, config };
  }
  const hasManifest = (directory: string) => MARKERS.some((name) => existsSync(join(repository.root, directory, name)));
  return { subdir: directories.find(hasManifest) ?? start, config: ProjectConfig.parse({}) };
}

async function diagnose(folder: string, onto: string | undefined): Promise<Refusal> {
  try {
    await findRepository(folder);
  } catch (error) {
    const cause = messageOf(error);
    return cause.includes("not a git repository")
      ? new Refusal("not-a-repository", `${folder} is not in a git repository.`, NAME_ONE)
      : new Refusal("not-a-repository", `${folder} is not a checkout that git can use: ${cause}`, "git status");
  }
  if (onto !== undefined) return noSuchBranch(onto);
  return new Refusal(
    "no-commit",
    "The branch that is checked out has no commit to start from.",
    "Make a first commit: git commit",
  );
}

const NAME_ONE = "Name a repository with --project, or make one there with git init and a first commit.";

const noSuchBranch = (name: string) => new Refusal("not-found", `There is no branch named "${name}".`, "git branch");
