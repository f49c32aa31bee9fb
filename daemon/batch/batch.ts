import { basename, dirname } from "node:path";
import { tooLargeForTasks } from "../../shared/decode.ts";
import { Refusal } from "../../shared/errors.ts";
import { limits } from "../../shared/limits.ts";
import type { Entry } from "../../shared/methods/batch.ts";
import type { Params, Result } from "../../shared/methods.ts";
import type { Task } from "../../shared/task.ts";
import { type Draft, Intake, type IntakeParts } from "../queue/intake.ts";
import { titleOf } from "../queue/naming.ts";
import { notesOn } from "../queue/notes.ts";
import { Sources } from "../store/sources.ts";
import { type Item, readItems } from "./items.ts";
import { Mistakes } from "./mistake.ts";
import { type Plan, planBatch } from "./plan.ts";

type Batch = Params<"batch.add"> & {
  /** A file in the inbox has no folder of its own, and nobody is there to be told that an edit was left out. */
  isDropped?: boolean;
};

let lastInLine: Promise<unknown> = Promise.resolve();

/** One batch at a time, or two of one file would each find its tasks new. */
export function addBatch(batch: Batch, parts: IntakeParts): Promise<Result<"batch.add">> {
  const result = lastInLine.then(() => add(batch, parts));
  lastInLine = result.catch(() => {});
  return result;
}

async function add({ text, file, dryRun, isDropped, after, ...defaults }: Batch, parts: IntakeParts) {
  const name = file === undefined ? "The input" : basename(file);
  if (Buffer.byteLength(text) > limits.taskFileBytes) throw tooLargeForTasks(name);
  const mistakes = new Mistakes(name);
  const folder = isDropped ? null : file === undefined ? (defaults.project ?? null) : dirname(file);
  const options = { ...defaults, after: after === undefined ? undefined : `#${after}` };
  const items = await readItems(text, options, folder, mistakes);
  if (items.length === 0) {
    throw new Refusal("invalid", `${name} holds no task.`, 'Start each with a "## " heading, or write them as a list.');
  }

  const intake = new Intake(parts);
  const sources = new Sources(parts.store);
  const plan = await planBatch(items, { file: file ?? "-", editsAreKnown: !isDropped, intake, sources, mistakes });
  const drafts = [...plan.drafts.values()];
  const tasks = dryRun ? [] : await intake.store(drafts);
  const notes = [...items.flatMap((item) => notesOnItem(item, plan)), ...(await notesOn(drafts, parts))];
  return { tasks, entries: entriesOf(items, plan, tasks), notes };
}

function notesOnItem(item: Item, { known }: Plan): string[] {
  const task = known.get(item);
  if (item.ticked) return [];
  if (!task) return item.doubts;
  const subject = `Line ${item.line} is task ${task.id}`;
  if (task.isEdited) return [`${subject}, whose brief stays as it was. To use the new text, discard it and add again.`];
  return task.state === "discarded" && task.landed === null
    ? [`${subject}, which is discarded. Change its text to add it anew, or: xonectl restore ${task.id}`]
    : [];
}

function entriesOf(items: Item[], { drafts, known }: Plan, tasks: Task[]): Entry[] {
  const added = new Map([...drafts.keys()].map((item, index) => [item, tasks[index]]));
  const lines = new Map<Draft | undefined, number>([...drafts].map(([{ line }, draft]) => [draft, line]));
  return items.map((item) => {
    const draft = drafts.get(item);
    const task = added.get(item) ?? known.get(item);
    return {
      line: item.line,
      title: titleOf(item.title),
      status: draft ? "new" : item.ticked ? "ticked" : "known",
      id: task?.id ?? null,
      state: task?.state ?? null,
      afterLine: lines.get(draft?.predecessor) ?? null,
      plan: draft ? planOf(draft) : null,
    };
  });
}

function planOf({ place, fields, copies }: Draft): Entry["plan"] {
  const { root, origin, title, source, folderName, attachments, ...shown } = fields;
  return { ...shown, project: place.project.folder, attach: copies.files.map(({ source }) => source) };
}
