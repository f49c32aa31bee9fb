import { basename } from "node:path";
import { some } from "../gate/runs.ts";
import { openProject, type Project } from "../project/project.ts";
import { startOf } from "../queue/chains.ts";
import type { Errand } from "../runner/lend.ts";
import type { Parts } from "../runner/parts.ts";
import { scrub } from "../runner/scrub.ts";
import { readWork, type Work } from "../runner/work.ts";
import type { TaskRecord } from "../store/tasks.ts";

/** Null for the tip of its target, which also stands in for the work of a predecessor that is not done. */
export function baseOf(task: TaskRecord, { store }: Parts): string | null {
  const predecessor = store.tasks.link(task.after);
  return task.base ?? (predecessor?.state === "done" ? startOf(task, predecessor) : null);
}

/** Where a task starts from. */
export interface Start {
  project: Project;
  commit: string;
  branch: string;
  refs: Work["refs"];
}

export async function openStart(task: TaskRecord, errand: Errand): Promise<Start> {
  const project = await openProject(task, errand.signal);
  const { line, refs } = await readWork(project, { ...task, base: null, head: null }, baseOf(task, errand));
  const branch = `refs/heads/${task.target}`;
  return { project, commit: line.base, branch, refs };
}

export const nameOf = ({ project }: TaskRecord) => basename(project);

/** What a program printed, fit for a finding. */
export const scrubbed = (text: string, { config, paths }: Parts) => scrub(text, config.current, paths);

/** "task 3", or "tasks 3, 4". */
export function named(tasks: { id: number }[]): string {
  return `${tasks.length === 1 ? "task" : "tasks"} ${some(tasks.map(({ id }) => String(id)))}`;
}
