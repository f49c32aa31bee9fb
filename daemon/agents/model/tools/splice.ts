interface Span {
  start: number;
  end: number;
}

/**
 * Replaces the one occurrence of `old`: as it is written or, failing that, with line ends, trailing spaces, quotes and
 * dashes folded. Whatever the edit does not change stays as it was, byte for byte. Throws what the model should be told.
 */
export function splice(text: string, old: string, replacement: string): { text: string; line: number } {
  if (old === "") throw new Error("`old` is empty. To make a new file, use write.");
  const span = findOnce(text, old) ?? findFolded(text, old);
  if (!span) throw new Error(`\`old\` does not occur in the file. ${hint(text, old)}`);
  // A match that starts at the LF of a CRLF takes the CR too.
  const start = text.startsWith("\r\n", span.start - 1) ? span.start - 1 : span.start;

  const lineEnd = text.indexOf("\n", start);
  const crlf = text[(lineEnd < 0 ? text.lastIndexOf("\n") : lineEnd) - 1] === "\r";
  const [oldLines, newLines] = [old.split(/\r?\n/), replacement.split(/\r?\n/)];
  const found = text.slice(start, span.end).split(/\r?\n/);
  // Lines given only as context keep the file's spelling, not the model's.
  const { head, tail } = sharedEnds(oldLines, newLines);
  const changed = newLines.slice(head, newLines.length - tail);
  const lines = [...found.slice(0, head), ...changed, ...found.slice(found.length - tail)];

  const result = text.slice(0, start) + lines.join(crlf ? "\r\n" : "\n") + text.slice(span.end);
  if (result === text) throw new Error("This edit changes nothing.");
  return { text: result, line: lineAt(text, start) + head };
}

/** How many lines two texts have in common at their start, and then at their end. */
export function sharedEnds(a: string[], b: string[]): { head: number; tail: number } {
  const most = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < most && a[head] === b[head]) head++;
  while (head + tail < most && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  return { head, tail };
}

function findOnce(text: string, old: string): Span | null {
  const start = text.indexOf(old);
  if (start < 0) return null;
  const second = text.indexOf(old, start + 1);
  if (second < 0) return { start, end: start + old.length };
  const lines = `${lineAt(text, start)} and ${lineAt(text, second)}`;
  throw new Error(`\`old\` occurs more than once, first at lines ${lines}. Give more of the lines around it.`);
}

function findFolded(text: string, old: string): Span | null {
  const folded = fold(text);
  const span = findOnce(folded, fold(old));
  if (!span) return null;
  // Folding only shortens lines at their end, so a place has the same line and column in both texts.
  const unfold = (index: number) => {
    const before = folded.slice(0, index).split("\n");
    const column = before.pop()?.length ?? 0;
    return text.split("\n", before.length).reduce((sum, line) => sum + line.length + 1, column);
  };
  return { start: unfold(span.start), end: unfold(span.end) };
}

/** Indentation is not folded: where it differs, that of the replacement would be wrong too. */
function fold(text: string): string {
  return text
    .split("\n")
    .map((line, index, lines) => (index < lines.length - 1 ? line.trimEnd() : line))
    .join("\n")
    .replace(/[\u2018-\u201b]/g, "'")
    .replace(/[\u201c-\u201f]/g, '"')
    .replace(/[\u2010-\u2015\u2212]/g, "-")
    .replace(/[\u00a0\u2000-\u200a\u202f\u3000]/g, " ");
}

function hint(text: string, old: string): string {
  const [first = ""] = old.trim().split("\n");
  const index = first === "" ? -1 : text.indexOf(first.trim());
  if (index < 0) return "Read the file again.";
  return `Its first line resembles line ${lineAt(text, index)}: read from there, and mind the indentation.`;
}

const lineAt = (text: string, index: number) => text.slice(0, index).split("\n").length;
