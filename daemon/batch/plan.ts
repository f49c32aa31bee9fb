import type { Refusal } from "../../shared/errors.ts";
import { breather } from "../files/breather.ts";
import { BadWish, type Draft, type Intake } from "../queue/intake.ts";
import type { Sourced, Sources } from "../store/sources.ts";
import { nameOf, recogniser, sourceOf } from "./identity.ts";
import type { Item } from "./items.ts";
import { linker, predecessorsFirst } from "./links.ts";
import { Mistake, type Mistakes } from "./mistake.ts";

export interface Plan {
  /** In the order in which they are to be stored. */
  drafts: Map<Item, Draft>;
  known: Map<Item, Sourced & { isEdited: boolean }>;
}

interface Context {
  file: string;
  editsAreKnown: boolean;
  intake: Intake;
  sources: Sources;
  mistakes: Mistakes;
}

const lineIn = (item: Item) => (refusal: Refusal) =>
  (refusal instanceof BadWish ? refusal.params : []).map((param) => item.lines[param]).find(Boolean) ?? item.line;

/** Drafts the items that are new. Refuses the file if any of those has a mistake. */
export async function planBatch(items: Item[], context: Context): Promise<Plan> {
  const { intake, sources, mistakes } = context;
  const { fresh, known } = await sortOut(items, context);

  const linkOf = linker(items, () => sources.liveTitles());
  const links = new Map<Item, Item | number | undefined>();
  for (const item of fresh.keys()) links.set(item, await mistakes.during(lineIn(item), () => linkOf(item)));
  const freshPredecessor = (item: Item) => {
    const link = links.get(item);
    return typeof link === "object" && fresh.has(link) ? link : undefined;
  };
  const ordered = await mistakes.during(
    () => 1,
    () => predecessorsFirst([...fresh.keys()], freshPredecessor),
  );

  const drafts = new Map<Item, Draft>();
  const breathe = breather();
  for (const item of ordered ?? []) {
    const link = links.get(item);
    const earlier = typeof link === "object" ? known.get(link) : undefined;
    // A ticked predecessor whose task is gone was done some other way.
    const isSettled = typeof link === "object" && link.ticked && earlier?.state === "discarded";
    const after = typeof link === "number" ? link : isSettled ? undefined : earlier?.id;
    const { source, project = "" } = fresh.get(item) ?? {};
    const wish = { ...item.options, project, brief: item.brief, after };
    const predecessor = typeof link === "object" ? drafts.get(link) : undefined;
    const draft = await mistakes.during(lineIn(item), () => intake.draft(wish, { source, predecessor }));
    if (draft) drafts.set(item, draft);
    await breathe();
  }
  mistakes.refuseIfAny();
  return { drafts, known };
}

async function sortOut(items: Item[], { file, editsAreKnown, intake, sources, mistakes }: Context) {
  const recognise = recogniser(sources.startingWith(`${file}#`), editsAreKnown);
  const fresh = new Map<Item, { source: string; project: string }>();
  const known: Plan["known"] = new Map();
  const named = new Map<string, Item>();

  async function place(item: Item): Promise<void> {
    const { project, onto } = item.options;
    if (project === undefined) {
      throw new Mistake(item.line, "This task has no project.", 'Add a line such as "project: ~/src/app".');
    }
    const source = sourceOf(file, item, (await intake.locate({ project, onto })).project.folder);
    const earlier = recognise(source);
    if (earlier) known.set(item, { ...earlier, isEdited: earlier.source !== source });
    if (item.ticked) return;
    const twin = named.get(nameOf(source));
    if (twin) {
      const cause = `The task on line ${twin.line} has the same title and project.`;
      throw new Mistake(item.line, cause, "Give them different titles: a title is how a task is known again.");
    }
    named.set(nameOf(source), item);
    if (!earlier) fresh.set(item, { source, project });
  }

  for (const item of items) {
    // A ticked one is looked up only for the sake of those that come after it.
    await (item.ticked ? place(item).catch(() => {}) : mistakes.during(lineIn(item), () => place(item)));
  }
  return { fresh, known };
}
