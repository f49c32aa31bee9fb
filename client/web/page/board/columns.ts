import type { State, Task } from "../../../../shared/task.ts";

export const COLUMNS = ["queued", "running", "parked", "done"] as const;

interface Filter {
  search: string;
  /** A project's folder, or "" for all. */
  project: string;
}

const searched = new WeakMap<Task, string>();

function textOf(task: Task): string {
  const { id, title, brief, branch, agent, reason, caveats } = task;
  const codes = [reason, ...caveats].map((why) => why?.code);
  const text = searched.get(task) ?? [`#${id}`, title, brief, branch, agent, ...codes].join("\n").toLowerCase();
  searched.set(task, text);
  return text;
}

/** Whether a task is in the project and has every word of the search. */
function matcher({ search, project }: Filter): (task: Task) => boolean {
  const words = search.toLowerCase().match(/\S+/g) ?? [];
  const has = (task: Task, word: string) =>
    /^#\d+$/.test(word) ? word === `#${task.id}` : textOf(task).includes(word);
  return (task) => (project === "" || task.project === project) && words.every((word) => has(task, word));
}

const newestFirst = (a: Task, b: Task) =>
  a.changedAt === b.changedAt ? b.id - a.id : a.changedAt < b.changedAt ? 1 : -1;

/** Queued tasks keep the order given. Done ones that have not landed come before those that have. */
export function byState(tasks: Iterable<Task>, filter: Filter): Record<State, Task[]> {
  const matches = matcher(filter);
  const lists: Record<State, Task[]> = { queued: [], running: [], parked: [], done: [], discarded: [] };
  for (const task of tasks) if (matches(task)) lists[task.state].push(task);
  lists.running.sort((a, b) => a.id - b.id);
  lists.parked.sort(newestFirst);
  lists.done.sort((a, b) => Number(a.landed !== null) - Number(b.landed !== null) || newestFirst(a, b));
  lists.discarded.sort(newestFirst);
  return lists;
}
