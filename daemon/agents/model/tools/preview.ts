import { sharedEnds } from "./splice.ts";

const LINES = 6;
const WIDTH = 200;

/** The first lines that go and the first that come, without the context that both texts share. */
export function previewOf(old: string, replacement: string): string {
  const [before, after] = [linesOf(old), linesOf(replacement)];
  const { head, tail } = sharedEnds(before, after);
  const show = (sign: string, lines: string[]) => {
    const changed = lines.slice(head, lines.length - tail);
    const shown = changed.slice(0, LINES).map((line) => sign + line.slice(0, WIDTH));
    return changed.length > LINES ? [...shown, `${sign}… ${changed.length - LINES} more`] : shown;
  };
  return [...show("-", before), ...show("+", after)].join("\n");
}

const linesOf = (text: string) => (text === "" ? [] : text.replace(/\r?\n$/, "").split(/\r?\n/));
