import { highlight, type Token } from "../text/highlight.tsx";
import { visible } from "../text/sentence.tsx";
import type { Line } from "./patch.ts";

/** Lines are coloured this many at a time, as they scroll into view. */
const STRETCH = 400;

/** A minified file can be one line of megabytes. */
export const LONGEST_LINE = 2000;

const coloured = new WeakMap<Line, Token[]>();

/** The tokens of a hunk's line. Each side is read as a text of its own, so that a comment or a string can span lines. */
export function tokensOf(path: string, hunk: Line[], index: number): Token[] {
  const line = hunk[index] as Line;
  if (!coloured.has(line)) {
    const start = index - (index % STRETCH);
    const language = path.split(/[./]/).at(-1)?.toLowerCase() ?? "";
    for (const other of ["added", "removed"]) {
      const side = hunk.slice(start, start + STRETCH).filter(({ kind }) => kind !== other);
      const tokens = highlight(side.map(({ text }) => visible(text.slice(0, LONGEST_LINE))).join("\n"), language);
      for (const [at, each] of side.entries()) coloured.set(each, tokens[at] ?? []);
    }
  }
  return coloured.get(line) ?? [];
}
