import { isUtf8 } from "node:buffer";
import { readFile, stat } from "node:fs/promises";
import * as z from "zod";
import { MB } from "../../../../shared/limits.ts";
import { writeAtomic } from "../../../files/atomic.ts";
import { confine, withPinned, withPinnedFolder } from "../../../process/access.ts";
import { previewOf } from "./preview.ts";
import { splice } from "./splice.ts";
import { defineTool, Path } from "./tool.ts";

/** An edit is made in memory, while the daemon does nothing else. */
const MAX_FILE_MB = 5;

export const edit = defineTool({
  description:
    "Replace one piece of a text file. `old` must occur exactly once, so give enough of the lines around it.",
  input: z.object({
    path: Path,
    old: z.string().describe("The text as it is now, indentation included"),
    new: z.string().describe("What takes its place"),
  }),
  readOnly: false,
  preview: (input) => previewOf(input.old, input.new),
  async run({ path, old, new: replacement }, { site }) {
    const real = await confine(site, path, "write");
    const before = await withPinned(real, (file) => readText(file, path));
    const { text, line } = splice(before.text, old, replacement);
    await withPinnedFolder(real, (file) => writeAtomic(file, text, { mode: before.mode }));
    return `Edited ${path} at line ${line}.`;
  },
});

async function readText(file: string, name: string): Promise<{ text: string; mode: number }> {
  const stats = await stat(file);
  if (!stats.isFile()) throw new Error(`${name} is not a regular file.`);
  if (stats.size > MAX_FILE_MB * MB) throw new Error(`${name} is over ${MAX_FILE_MB} MB. Change it with bash.`);
  const bytes = await readFile(file);
  if (!isUtf8(bytes)) throw new Error(`${name} is not UTF-8, and an edit would damage it. Change it with bash.`);
  return { text: bytes.toString(), mode: stats.mode };
}
