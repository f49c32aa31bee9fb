import { join } from "node:path";
import * as z from "zod";
import { isPresent } from "../../../files/tree.ts";
import { firstLines } from "./listing.ts";
import { scopeOf, search } from "./search.ts";
import { defineTool, MAX_LINES, Path } from "./tool.ts";

export const glob = defineTool({
  description: "Find the project's files by name, leaving out what git ignores. To list one folder, use read.",
  input: z.object({
    pattern: z.string().min(1).max(1000).describe("Such as src/**/*.{ts,tsx}. Without a / it matches at any depth"),
    path: Path.optional().describe("The folder to search. Default: the project's folder"),
  }),
  readOnly: true,
  async run({ pattern, path }, turn) {
    const scope = await scopeOf(turn, path, pattern);
    const args = ["ls-files", "-z", "--cached", "--others", "--exclude-standard", "--deduplicate"];
    const { output, more } = await search(turn, scope, args);
    const listed = output.split("\0").slice(0, -1);
    // The index still lists a file that has been deleted.
    const files = listed.slice(0, MAX_LINES).filter((file) => isPresent(join(scope.folder, file)));
    return firstLines(files.map(scope.name).sort(), more || listed.length > MAX_LINES) || "No file matches.";
  },
});
