import * as z from "zod";
import { writeAtomic } from "../../../files/atomic.ts";
import { inspect } from "../../../files/tree.ts";
import { confine, withPinnedFolder } from "../../../process/access.ts";
import { previewOf } from "./preview.ts";
import { defineTool, Path } from "./tool.ts";

export const write = defineTool({
  description: "Create a file, with its folders, or replace all of one.",
  input: z.object({ path: Path, content: z.string() }),
  readOnly: false,
  preview: ({ content }) => previewOf("", content),
  async run({ path, content }, { site }) {
    return withPinnedFolder(await confine(site, path, "write"), async (file) => {
      const before = inspect(file);
      if (before && !before.isFile()) throw new Error(`${path} is not a regular file.`);
      await writeAtomic(file, content, { mode: before?.mode });
      return `${before ? "Replaced" : "Created"} ${path}.`;
    });
  },
});
