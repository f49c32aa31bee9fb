import { Refusal } from "../../shared/errors.ts";
import { groupBy } from "../../shared/groups.ts";
import { type RefMap, readRefMap } from "../git/repository.ts";
import { openProject, type Project } from "../project/project.ts";
import type { Parts } from "../runner/parts.ts";
import type { TaskGroup, TaskRecord } from "../store/tasks.ts";
import type { Member } from "./solve.ts";

/** A done task that has not landed. */
export interface Candidate extends TaskRecord, Member {
  base: string;
  head: string;
  /** The person has moved its branch since the gate. */
  edited: boolean;
}

/** The candidates of one project for one target, predecessors first, and that target as git now has it. */
export interface Pile {
  project: Project;
  projectId: number;
  target: string;
  tip: string;
  /** The user's branches, remote-tracking refs and tags. */
  refs: RefMap;
  tasks: Candidate[];
}

export const nameOf = ({ projectId, target }: Pick<TaskRecord, "projectId" | "target">) => `${projectId} ${target}`;

/** By project and target. Each keeps its order, but for predecessors, which come first. */
export function groupsOf(tasks: TaskRecord[]): TaskGroup[] {
  const waiting = new Map(tasks.map((task) => [task.id, task]));
  const ordered = tasks.flatMap((last) => {
    const chain: TaskRecord[] = [];
    for (let task = waiting.get(last.id); task; task = waiting.get(task.after ?? 0)) {
      waiting.delete(task.id);
      chain.push(task);
    }
    return chain.reverse();
  });
  return groupBy(ordered, nameOf);
}

export async function openPile({ store }: Pick<Parts, "store">, group: TaskGroup): Promise<Pile> {
  const [{ projectId, target }] = group;
  const project = await openProject(group[0]);
  const refs = await readRefMap(project.repository);
  const tip = refs.get(`refs/heads/${target}`);
  if (!tip) throw new Refusal("project-missing", `The branch ${target} is gone.`, "Make it again: git branch");

  const tasks = group.flatMap(({ base, head, ...task }) => {
    if (base === null || head === null) return [];
    const needs = store.tasks.link(task.after)?.landed === null ? task.after : null;
    const edited = !task.unpublished && (refs.get(`refs/heads/${task.branch}`) ?? head) !== head;
    return { ...task, base, head, needs, edited };
  });
  return { project, projectId, target, tip, refs, tasks };
}

/** Whether nobody has touched the task since `task` was read. */
export function isCurrent({ store }: Pick<Parts, "store">, task: TaskRecord): boolean {
  const now = store.tasks.link(task.id);
  return now?.state === "done" && now.attempt === task.attempt && now.head === task.head && now.landed === task.landed;
}
