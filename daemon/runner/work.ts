import { join } from "node:path";
import { Refusal } from "../../shared/errors.ts";
import type { EventBody } from "../../shared/events.ts";
import type { Check, FileChange } from "../../shared/evidence.ts";
import { isManifest } from "../config/detect.ts";
import { type BranchState, type Line, privateRefs, syncBranch } from "../git/branch.ts";
import { changedFiles, pathsOf, sizeOf } from "../git/diff.ts";
import { filterUnresolved } from "../git/merge.ts";
import { Outline } from "../git/outline.ts";
import { type RefMap, type Repository, readRefMap, VISIBLE_REFS } from "../git/repository.ts";
import { type Site, siteAt } from "../process/site.ts";
import { commandsAt, resolveCheckPlan, resolveSetup } from "../project/commands.ts";
import type { Project } from "../project/project.ts";
import type { TaskRecord } from "../store/tasks.ts";
import { computeEnvironmentKey } from "../workspace/inputs.ts";
import { prepare } from "../workspace/prepare.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Attempt, Journal } from "./ports.ts";

/** A task's work so far, as git has it. */
export interface Work {
  project: Project;
  line: Line;
  /** From base to head. */
  files: FileChange[];
  /** The user's branches, remote-tracking refs and tags. */
  refs: RefMap;
}

/** Before the first turn, this chooses the base, and a branch name that nothing else has. */
export async function readWork(project: Project, task: TaskRecord, start: string | null): Promise<Work> {
  const { repository } = project;
  const { id, target, base, head } = task;
  const privateRefPatterns = head === null ? [`refs/${task.branch}*/*`] : [];
  const [found, files] = await Promise.all([
    readRefMap(repository, [...VISIBLE_REFS, ...privateRefPatterns]),
    base === null || head === null ? [] : changedFiles(repository, base, head),
  ]);
  const refs = new Map([...found].filter(([name]) => !name.startsWith("refs/xone/")));
  if (base !== null && head !== null) {
    return { project, files, refs, line: { id, target, branch: task.branch, base, head } };
  }

  const tip = start ?? tipOfTarget(task, refs);
  // Ids start again with a new state folder, and the old branches stay.
  const isTaken = (name: string) =>
    [...found.keys()].some((ref) => ref === `refs/heads/${name}` || ref.startsWith(privateRefs(name)));
  let { branch } = task;
  for (let n = 2; isTaken(branch); n++) branch = `${task.branch}-${n}`;
  return { project, files, refs, line: { id, target, branch, base: tip, head: tip } };
}

/** The same work after a turn. Its `refs` stay as the turn saw them, and choose no base. */
export async function withHead(work: Work, { base, head }: TaskRecord): Promise<Work> {
  const line = { ...work.line, base: base ?? work.line.base, head: head ?? work.line.head };
  return { ...work, line, files: await changedFiles(work.project.repository, line.base, line.head) };
}

/** Has git list the head's files for the gate while the branch is published. If that fails, the gate asks again. */
export function readAhead({ repository }: Project, { head }: TaskRecord, signal: AbortSignal): void {
  if (head) Outline.read(repository, head, signal).catch(() => {});
}

export function tipOfTarget({ id, target }: TaskRecord, refs: Work["refs"]): string {
  const tip = refs.get(`refs/heads/${target}`);
  if (tip !== undefined) return tip;
  const cause = `The branch ${target}, which the task starts from, is gone. Make it again.`;
  throw new Refusal("project-missing", cause, `xonectl retry ${id}`);
}

export function changesManifests({ files }: Work): boolean {
  return pathsOf(files).some(isManifest);
}

/** Publishes the task's head on its branch, or builds on what the person did there. */
export async function catchUp(repository: Repository, journal: Journal): Promise<BranchState> {
  const { id, branch, target, base, head } = await journal.task();
  if (base === null || head === null) return { inUse: false, behind: false, conflicts: [] };
  let newest = head;
  const state = await syncBranch(repository, { id, branch, target, base, head }, async (moved) => {
    await journal.adopt(moved, sizeOf(await changedFiles(repository, head, moved.head)));
    newest = moved.head;
  });
  if (!state.behind) journal.published(newest);
  return state;
}

export function siteOf(
  { task, config, paths, folder }: Attempt,
  { project }: { project: Pick<Project, "repository" | "folder" | "subdir"> },
  workspace: Workspace,
): Site {
  const readable = [join(folder, "attachments")];
  const site = siteAt({ workspace, project, readable, config, paths });
  return { ...site, env: { ...site.env, XONE_TASK: String(task.id) } };
}

/** Returns the branch that a workspace of the task has checked out, and the other refs in it. */
export function getTaskRefs({ line, refs }: Work): { branch: string; refs: RefMap } {
  return { branch: `refs/heads/${line.branch}`, refs };
}

/** Puts the task's head in a workspace for a turn. Returns the run of `setup` if that failed. */
export async function checkOut(
  attempt: Attempt,
  work: Work,
  workspace: Workspace,
  { resting }: { resting: boolean },
): Promise<Check | null> {
  const { journal, signal, config, folder } = attempt;
  const { project, line, files } = work;
  const task = await journal.task();
  const command =
    files.length === 0
      ? (await commandsAt(project, line.base)).setup
      : await resolveSetup(project, line.head, (await resolveCheckPlan(project, line, task.checks)).packages);
  const emit = (event: EventBody) => {
    if (event.type === "check-start") journal.enter("setup");
    journal.emit(event);
  };
  const site = siteOf(attempt, work, workspace);
  const setup =
    command === null ? null : { command, site, emit, environmentKey: await computeEnvironmentKey(project, config) };
  const conflicts = await filterUnresolved(project.repository, task.unmarkedConflicts, line.head);
  const options = { project, commit: line.head, ...getTaskRefs(work), resting, setup };
  return prepare(workspace, { ...options, task: { directory: folder, conflicts } }, signal);
}
