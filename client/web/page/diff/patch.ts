import { parsePatch, type StructuredPatchHunk } from "diff";
import type { FileChange } from "../../../../shared/evidence.ts";
import type { Result } from "../../../../shared/methods.ts";

export interface Line {
  kind: "added" | "removed" | "same";
  /** Its number before and after the change. A line that one side lacks has null there. */
  old: number | null;
  new: number | null;
  text: string;
  /** The file ends with it, and has no final newline. */
  isUnended?: boolean;
}

export interface FileDiff extends FileChange {
  hunks: Line[][];
}

/** The files of a diff with their lines. Bytes that are not UTF-8 become U+FFFD. */
export function filesOf({
  files,
  patch,
  encoding,
}: Pick<Result<"task.diff">, "files" | "patch" | "encoding">): FileDiff[] {
  const text =
    encoding === "utf8" ? patch : new TextDecoder().decode(Uint8Array.from(atob(patch), (byte) => byte.charCodeAt(0)));
  const hunks = new Map<string, Line[][]>();
  // A file that became a link is in the patch twice: removed, and added.
  for (const { oldFileName = "", newFileName = "", isDelete, hunks: own } of text ? parsePatch(text) : []) {
    const path = (isDelete ? oldFileName : newFileName).slice("b/".length);
    hunks.set(path, [...(hunks.get(path) ?? []), ...own.map(linesOf)]);
  }
  return files.map((file) => ({ ...file, hunks: hunks.get(file.path) ?? [] }));
}

function linesOf({ oldStart, newStart, lines: marked }: StructuredPatchHunk): Line[] {
  const lines: Line[] = [];
  let [old, next] = [oldStart, newStart];
  for (const row of marked) {
    const text = row.slice(1).replace(/\r$/, "");
    if (row.startsWith("+")) lines.push({ kind: "added", old: null, new: next++, text });
    else if (row.startsWith("-")) lines.push({ kind: "removed", old: old++, new: null, text });
    else if (row.startsWith("\\")) Object.assign(lines.at(-1) ?? {}, { isUnended: true });
    else lines.push({ kind: "same", old: old++, new: next++, text });
  }
  return lines;
}
