import { limits } from "../../shared/limits.ts";
import { Mistake, type Mistakes } from "./mistake.ts";
import { doubtAbout, type Options, overDefaults, type Reading, readOptions } from "./options.ts";
import { type Line, type Outline, outlineOf } from "./outline.ts";
import type { Section } from "./sections.ts";

/** A task as its file gives it. */
export interface Item extends Omit<Section, "body" | "group">, Omit<Reading, "rest"> {
  brief: string;
  doubts: string[];
}

/** What two spellings of one title have in common. */
export const titleKey = (title: string) =>
  title
    .normalize("NFKC")
    .toLowerCase()
    .replace(/^\d+[.)]\s/, "")
    .replace(/[*_`~"'“”‘’]/g, "")
    .replace(/\s+/g, " ")
    .trim()
    .replace(/\.$/, "");

/** The tasks of a text. Options count in this order: its own, its group's, those at the top, `defaults`. */
export async function readItems(text: string, defaults: Options, folder: string | null, mistakes: Mistakes) {
  const attempt = <Value>(work: () => Value) => mistakes.during(() => 1, work);
  const { preamble = [], sections = [] } = (await attempt(() => withinLimit(outlineOf(text)))) ?? {};
  const common = await attempt(() => readOptions(preamble, folder));
  const items: Item[] = [];
  let ofGroup: Reading | undefined;
  for (const { body, group, ...section } of sections) {
    if (group) ofGroup = await attempt(() => readOptions(group, folder));
    await attempt(() => {
      const own = ownOptions(section.ticked, body, folder);
      const brief = `${section.title}\n${own.rest.map(({ text }) => text).join("\n")}`;
      if (section.title === "" && brief.trim() === "") return;
      if (section.title === "") throw new Mistake(section.line, "This task has no title.", "Give it one.");
      const options = [common, ofGroup, own].reduce((all, each) => overDefaults(all, each?.options ?? {}), defaults);
      const lines = { ...common?.lines, ...ofGroup?.lines, ...own.lines };
      const doubts = [...(items.length === 0 ? preamble : []), ...own.rest].flatMap(doubtAbout);
      items.push({ ...section, options, lines, brief: briefOf(section.title, own.rest), doubts });
    });
  }
  mistakes.refuseIfAny();
  return items;
}

function withinLimit(outline: Outline): Outline {
  const extra = outline.sections[limits.tasksInFile];
  if (extra) throw new Mistake(extra.line, `A file may hold ${limits.tasksInFile} tasks.`, "Split it in two.", "limit");
  return outline;
}

/** A mistake in a ticked task holds nothing up. */
function ownOptions(ticked: boolean, body: Line[], folder: string | null): Reading {
  try {
    return readOptions(body, folder);
  } catch (error) {
    if (!ticked) throw error;
    return { options: {}, lines: {}, rest: body };
  }
}

function briefOf(title: string, body: Line[]): string {
  const says = ({ text }: Line) => text.trim() !== "";
  const isRule = ({ text }: Line) => /^(---+|\*\*\*+|___+)$/.test(text.trim());
  const kept = body.slice(
    Math.max(body.findIndex(says), 0),
    body.findLastIndex((line) => says(line) && !isRule(line)) + 1,
  );
  return [title, kept.map(({ text }) => text).join("\n")].join("\n\n").trimEnd();
}
