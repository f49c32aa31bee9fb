import { dim, line, type Text } from "./text.ts";
import { truncate, widthOf } from "./width.ts";

const GAP = 2;

export interface Column {
  heading?: string;
  alignRight?: boolean;
  /** The column gives way on a narrow screen, down to this width. Other columns are never cut. */
  shrinksTo?: number;
}

/** Aligns rows of one-line cells within `width`, if the columns that shrink allow it. */
export function table(columns: Column[], rows: Text[][], width: number): Text {
  const headings = columns.some(({ heading }) => heading) ? [columns.map(({ heading = "" }) => dim(heading))] : [];
  const measured = [...headings, ...rows].map((row) => row.map((text) => ({ text, width: widthOf(text) })));
  const natural = columns.map((_, at) => measured.reduce((widest, row) => Math.max(widest, row[at]?.width ?? 0), 0));
  const widths = fit(columns, natural, width);

  return measured.map((row) => {
    const last = row.findLastIndex((cell) => cell.width > 0);
    const cells = row.slice(0, last + 1).map((cell, at) => {
      const room = widths[at] ?? 0;
      const text = cell.width > room ? truncate(cell.text, room) : cell.text;
      const padding = " ".repeat(Math.max(room - (text === cell.text ? cell.width : widthOf(text)), 0));
      const aligned = columns[at]?.alignRight ? [padding, text] : [text, at < last && padding];
      return [at > 0 && " ".repeat(GAP), aligned];
    });
    return line(cells);
  });
}

/** Takes the excess from the columns that shrink, from left to right. */
function fit(columns: Column[], natural: number[], width: number): number[] {
  let excess = natural.reduce((sum, each) => sum + each + GAP, -GAP) - width;
  return natural.map((each, at) => {
    const taken = Math.max(Math.min(excess, each - (columns[at]?.shrinksTo ?? each)), 0);
    excess -= taken;
    return each - taken;
  });
}
