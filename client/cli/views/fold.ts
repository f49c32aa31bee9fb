import { count } from "../../words.ts";
import { dim, line, plain, type Text } from "../terminal/text.ts";
import { truncate } from "../terminal/width.ts";

/** How a view is laid out: the screen's width, and whether long text is left whole. */
export interface Layout {
  width: number;
  full?: boolean;
}

interface Fold {
  lines: number;
  keep?: "start" | "end";
  style?: (text: string) => Text;
}

/** Without this, one endless line would fill the screen. */
const CHARACTERS_PER_LINE = 120;

/** At most `lines` lines of prose, and a note of how much is left out. */
export function fold(text: string, { full }: Layout, { lines, keep = "start", style = plain }: Fold): Text {
  const all = linesOf(text);
  const whole = all.join("\n");
  const some = pick(all, lines, keep);
  const room = Math.max(some.length, lines) * CHARACTERS_PER_LINE;
  const kept = keep === "start" ? some.join("\n").slice(0, room) : some.join("\n").slice(-room);
  if (full || kept === whole) return style(whole);

  const hidden = all.length - kept.split("\n").length;
  const note = hidden > 0 ? omitted(hidden, "line", keep) : omitted(whole.length - kept.length, "character", keep);
  return keep === "start" ? [style(kept.trimEnd()), "\n", note] : [note, "\n", style(kept)];
}

/** The same for code and the output of tools: behind a bar, with each line cut instead of wrapped. */
export function excerpt(text: string, { width, full }: Layout, { lines, keep = "start", style = plain }: Fold): Text {
  const bar = dim("    │ ");
  const all = linesOf(text).map((row) => row.replaceAll("\t", "  "));
  if (full) return all.map((row) => line(bar, style(row)));

  const room = Math.min(width, 2 * CHARACTERS_PER_LINE);
  const rows = pick(all, lines, keep).map((row) => line(truncate([bar, style(row.slice(0, 2 * room))], room)));
  const note = rows.length < all.length && line(bar, omitted(all.length - rows.length, "line", keep));
  return keep === "start" ? [rows, note] : [note, rows];
}

function linesOf(text: string): string[] {
  const trimmed = text.replace(/^[\r\n]+/, "").trimEnd();
  return trimmed === "" ? [] : trimmed.split(/\r?\n/);
}

function pick(all: string[], lines: number, keep: Fold["keep"]): string[] {
  // The note would take the place of a single hidden line.
  if (all.length <= lines + 1) return all;
  return keep === "start" ? all.slice(0, lines) : all.slice(-lines);
}

export function omitted(number: number, noun: string, keep: Fold["keep"] = "start"): Text {
  return dim(`… ${count(number, `${keep === "start" ? "more" : "earlier"} ${noun}`)}`);
}
