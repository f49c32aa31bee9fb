import { existsSync } from "node:fs";
import { relative } from "node:path";
import { Refusal } from "../../shared/errors.ts";
import type { ProjectConfig } from "../config/project.ts";
import { findRepository, type Repository } from "../git/repository.ts";
import { GitError } from "../git/run.ts";
import type { TaskRecord } from "../store/tasks.ts";
import { loadProjectConfig } from "./config.ts";
import { noteRepository, recentRepository } from "./recent.ts";

/** A folder of the person's checkout that has its own checks. */
export interface Project {
  repository: Repository;
  folder: string;
  /** `folder` from the top of the repository; empty if it is the top. */
  subdir: string;
  /** The branch that its tasks are for, which `config` belongs to. */
  target: string;
  config: ProjectConfig;
}

type Origin = Pick<TaskRecord, "id" | "project" | "root" | "origin" | "base">;

/** The repository that a task was added in, as git found it a moment ago or else finds it now. */
export async function openRepository(task: Origin, signal?: AbortSignal): Promise<Repository> {
  signal?.throwIfAborted();
  const recent = recentRepository(task.project, task.base ?? task.origin);
  return recent?.root === task.root ? recent : verifyRepository(task, signal);
}

/**
 * Asks git for a task's repository. Git would as readily answer for a repository above a folder whose own `.git` is
 * gone, or for a new one made at the same path, so the top and a known commit must both match.
 */
export async function verifyRepository(task: Origin, signal?: AbortSignal): Promise<Repository> {
  const missing = (cause: string) =>
    new Refusal("project-missing", `The project's ${cause}. Put it back where it was.`, `xonectl retry ${task.id}`);
  const known = task.base ?? task.origin;
  // The branch that is checked out may lack the project's directory.
  const directory = existsSync(task.project) ? task.project : task.root;
  const found = await findRepository(directory, [`${known}^{commit}`, "--"], signal).catch((error) => {
    if (!(error instanceof GitError)) throw error;
    throw missing(existsSync(directory) ? "repository is gone or was replaced" : "folder is gone");
  });
  if (found.repository.root !== task.root) throw missing("folder now belongs to another repository");
  noteRepository(task.project, known, found.repository);
  return found.repository;
}

export async function openProject(task: Origin & { target: string }, signal?: AbortSignal): Promise<Project> {
  const repository = await openRepository(task, signal);
  const { project: folder, root, target } = task;
  const subdir = relative(root, folder);
  return { repository, folder, subdir, target, config: await loadProjectConfig(repository, target, subdir) };
}
