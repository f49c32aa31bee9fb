import type { Result } from "../../../shared/methods.ts";
import { count, oneLine } from "../../words.ts";
import { table } from "../terminal/table.ts";
import { line, type Text, yellow } from "../terminal/text.ts";
import { warning, withTildes } from "./phrases.ts";

type Waste = Result<"daemon.gc">;
type Item = Waste["items"][number];

export const isRemovable = ({ kept }: Item) => kept === null;

function bytesText(bytes: number): string {
  const power = Math.min(Math.max(Math.floor(Math.log2(bytes) / 10), 1), 3);
  return `${(bytes / 1024 ** power).toFixed(1)} ${"KMG"[power - 1]}B`;
}

const nameOf = ({ kind, task }: Item) =>
  ({ task: `discarded task ${task}`, checkpoints: `checkpoints of task ${task}`, workspace: "workspace" })[kind];

export function wasteLines({ items }: Pick<Waste, "items">, width: number): Text {
  const about = ({ description }: Item) => withTildes(oneLine(description));
  const rows = items
    .filter(isRemovable)
    .map((item) => [item.bytes === null ? "-" : bytesText(item.bytes), nameOf(item), about(item)]);
  return [
    table([{ alignRight: true }, {}, { shrinksTo: 20 }], rows, width),
    items.filter(isRemovable).map((item) => {
      const names = (item.withheld ?? []).map(oneLine).join(", ");
      return names && warning([`${nameOf(item)} includes what is in none of its commits: `, names], width);
    }),
    items.map(
      (item) => item.kept && warning([yellow("Kept"), ` ${nameOf(item)} (${about(item)}): `, item.kept], width),
    ),
  ];
}

export function wasteTotal({ items, bytes }: Waste, tense: "planned" | "done"): Text {
  const removable = items.filter(isRemovable).length;
  if (removable === 0) return line("There is nothing to remove.");
  const [what, freed] = [count(removable, "item"), bytesText(bytes)];
  return line(tense === "done" ? `Removed ${what} and freed ${freed}.` : `Removing ${what} would free ${freed}.`);
}
