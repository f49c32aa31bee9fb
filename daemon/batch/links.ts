import { titleOf } from "../queue/naming.ts";
import type { Sourced } from "../store/sources.ts";
import { type Item, titleKey } from "./items.ts";
import { Mistake } from "./mistake.ts";

type Titled = Pick<Sourced, "id" | "title">;

/** Tells what an item's `after` names: another item, or a task's id. `queued` is asked at most once. */
export function linker(items: Item[], queued: () => Titled[]) {
  const inFile = Map.groupBy(items, ({ title }) => titleKey(title));
  const numbered = new Map(items.map((item) => [item.ordinal, item]));
  let inQueue: Map<string, Titled[]> | undefined;

  return (item: Item): Item | number | undefined => {
    const { after, project } = item.options;
    if (after === undefined) return undefined;
    const mistake = (cause: string, next: string) => new Mistake(item.lines.after ?? item.line, cause, next);
    const all = inFile.get(titleKey(after)) ?? [];
    const near = all.length > 1 ? all.filter((other) => other !== item && other.options.project === project) : all;
    if (near.length === 1) return near[0];
    if (all.length > 1) {
      const lines = all.map(({ line }) => line).join(", ");
      throw mistake(`"${after}" is the title of several tasks, on lines ${lines}.`, "Give them different titles.");
    }

    const [, mark, id] = /^(#|task\s+#?)?(\d{1,15})$/i.exec(after) ?? [];
    const twin = id && mark !== "#" && numbered.get(Number(id));
    if (twin) {
      const cause = `"${after}" may mean the task on line ${twin.line}, or the one whose id is ${id}.`;
      throw mistake(cause, `Write the title, or #${id} for the id.`);
    }
    if (id) return Number(id);

    inQueue ??= Map.groupBy(queued(), ({ title }) => titleKey(title));
    const [task, ...others] = inQueue.get(titleKey(titleOf(after))) ?? [];
    if (task && others.length === 0) return task.id;
    throw task
      ? mistake(`"${after}" is the title of several tasks in the queue.`, "Write the id of one: xonectl ls")
      : mistake(`No task here or in the queue is called "${after}".`, 'Write a whole title or an id after "after:".');
  };
}

/** In the file's order, but that a predecessor is moved up to before the first task that needs it. */
export function predecessorsFirst(items: Item[], predecessorOf: (item: Item) => Item | undefined): Item[] {
  const ordered = new Set<Item>();
  for (const item of items) {
    const chain = new Set<Item>();
    for (let link: Item | undefined = item; link && !ordered.has(link); link = predecessorOf(link)) {
      if (chain.has(link)) {
        const cause = `"${link.title}" would come after itself${predecessorOf(link) === link ? "" : ", in a cycle"}.`;
        throw new Mistake(link.lines.after ?? link.line, cause, 'Remove one "after:".');
      }
      chain.add(link);
    }
    for (const link of [...chain].reverse()) ordered.add(link);
  }
  return [...ordered];
}
