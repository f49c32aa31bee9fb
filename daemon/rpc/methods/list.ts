import { realpath } from "node:fs/promises";
import type { Params } from "../../../shared/methods.ts";
import { State } from "../../../shared/task.ts";
import { Overview } from "../../store/overview.ts";
import type { Store } from "../../store/store.ts";
import type { Handler } from "../handler.ts";

export const LISTED_STATES = State.exclude(["discarded"]).options;

/** No project has this id. */
const UNKNOWN = 0;

export async function projectIdOf(project: string | undefined, store: Store): Promise<number | undefined> {
  if (project === undefined) return undefined;
  // A project that is gone still has its tasks.
  return store.projects.holding(await realpath(project).catch(() => project))?.id ?? UNKNOWN;
}

const statesOf = ({ all, state }: Params<"task.ids">): State[] => state ?? (all ? State.options : LISTED_STATES);

export const list: Handler<"task.list"> = async ({ project, landed, limit, ...filter }, { store, queue }) => {
  const scope = { projectId: await projectIdOf(project, store), limit };
  const states = statesOf(filter);
  if (landed !== false || !states.includes("done")) return queue.describeAll(store.tasks.list(states, scope));

  const overview = new Overview(store);
  const done = store.tasks.findAll(overview.unlandedIds(scope));
  const others = states.filter((each) => each !== "done");
  return queue.describeAll([...done, ...store.tasks.list(others, scope)]);
};

export const ids: Handler<"task.ids"> = async ({ project, ...filter }, { store }) =>
  store.tasks.ids(statesOf(filter), await projectIdOf(project, store));

export const getMany: Handler<"task.getMany"> = ({ ids }, { store, queue }) =>
  queue.describeAll(store.tasks.findAll(ids));

export const count: Handler<"task.count"> = async ({ project }, { store }) => {
  const projectId = await projectIdOf(project, store);
  const overview = new Overview(store);
  const states = projectId === undefined ? store.tasks.counts() : overview.countsIn(projectId);
  return { states, landed: states.done - store.tasks.countUnlanded(projectId) };
};
