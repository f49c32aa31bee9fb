import type { FileDiff, Line } from "./patch.ts";

export type Row = { file: FileDiff } & (
  | { type: "file"; isFolded: boolean }
  | { type: "gap"; lines: number }
  | { type: "note"; text: string }
  | { type: "line"; hunk: Line[]; index: number }
);

/** A file with more changed lines, such as a lockfile, starts folded. */
const LARGE = 1000;

/** A diff as one list, so that only what is on the screen is drawn. `turned` holds the paths folded or unfolded by hand. */
export function rowsOf(files: FileDiff[], turned: ReadonlySet<string>): Row[] {
  return files.flatMap((file): Row[] => {
    const isFolded = file.additions + file.deletions > LARGE !== turned.has(file.path);
    return [{ type: "file", file, isFolded }, ...(isFolded ? [] : bodyOf(file))];
  });
}

function bodyOf(file: FileDiff): Row[] {
  if (file.hunks.length === 0) return [{ type: "note", file, text: whyNoLines(file) }];
  let last = 0;
  return file.hunks.flatMap((hunk): Row[] => {
    const lines = (hunk.find((line) => line.old)?.old ?? 0) - last - 1;
    last = hunk.findLast((line) => line.old)?.old ?? last;
    const rows = hunk.map((_, index): Row => ({ type: "line", file, hunk, index }));
    return lines > 0 ? [{ type: "gap", file, lines }, ...rows] : rows;
  });
}

function whyNoLines({ binary, status, additions, deletions }: FileDiff): string {
  if (binary) return "A binary file.";
  if (additions + deletions > 0) return "Its lines cannot be shown here. Use xonectl diff.";
  if (status === "renamed") return "Only its name changed.";
  return status === "modified" ? "Only its mode changed." : "An empty file.";
}
