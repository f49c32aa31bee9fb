import { readdir, stat } from "node:fs/promises";
import * as z from "zod";
import { confine, withPinned } from "../../../process/access.ts";
import { firstLines } from "./listing.ts";
import { readPage } from "./page.ts";
import { defineTool, Path } from "./tool.ts";

export const read = defineTool({
  description: "Read a text file, up to 2,000 lines or 50 KB at a time, or list a folder.",
  input: z.object({
    path: Path,
    offset: z.int().min(1).optional().describe("The first line to show, counting from 1"),
    limit: z.int().min(1).optional().describe("How many lines to show"),
  }),
  readOnly: true,
  async run({ path, ...range }, { site, signal }) {
    return withPinned(await confine(site, path, "read"), async (file) => {
      if (!(await stat(file)).isDirectory()) return readPage(file, range, signal);
      const entries = await readdir(file, { withFileTypes: true });
      const names = entries.map((entry) => (entry.isDirectory() ? `${entry.name}/` : entry.name));
      return firstLines(names.sort()) || "(The folder is empty.)";
    });
  },
});
