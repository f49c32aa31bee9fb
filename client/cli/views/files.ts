import type { FileChange } from "../../../shared/evidence.ts";
import { pathOnOneLine } from "../../words.ts";
import { cyan, dim, green, line, red, type Text, yellow } from "../terminal/text.ts";
import { lineCounts } from "./phrases.ts";

const LETTERS: Record<FileChange["status"], Text> = {
  added: green("A"),
  modified: yellow("M"),
  deleted: red("D"),
  renamed: cyan("R"),
};

/** One line for each file. The path comes last and whole, since its end matters most. */
export function fileLines(files: FileChange[], margin = ""): Text {
  const countsWidth = (file: FileChange) => (file.binary ? "binary" : `+${file.additions} -${file.deletions}`).length;
  const widest = files.reduce((most, file) => Math.max(most, countsWidth(file)), 0);
  return files.map((file) => {
    const counts = [file.binary ? dim("binary") : lineCounts(file), " ".repeat(widest - countsWidth(file))];
    const path = pathOnOneLine(file.from === null ? file.path : `${file.from} → ${file.path}`);
    return line(margin, LETTERS[file.status], "  ", counts, "  ", path);
  });
}
