import * as z from "zod";
import { firstLines } from "./listing.ts";
import { scopeOf, search } from "./search.ts";
import { defineTool, MAX_LINES, Path } from "./tool.ts";

const SYNTAX = "a POSIX extended regular expression, which has no \\d, lookaround or lazy match";

export const grep = defineTool({
  description: "Find lines in text files, as path:line:text.",
  input: z.object({
    pattern: z.string().min(1).describe(`What to find: ${SYNTAX}`),
    path: Path.optional().describe("A file or folder. Default: the project's folder"),
    glob: z.string().min(1).max(1000).optional().describe("Only files that match, such as *.{ts,tsx}"),
    ignoreCase: z.boolean().optional(),
    ignored: z.boolean().optional().describe("Also search what git ignores, such as installed dependencies"),
  }),
  readOnly: true,
  async run({ pattern, path, glob, ignoreCase, ignored }, turn) {
    const scope = await scopeOf(turn, path, glob);
    const { output, more } = await search(turn, scope, [
      // These undo whatever the person's git config says about the format.
      ...["grep", "--no-color", "--no-column", "--no-full-name", "--line-number", "--null", "--extended-regexp"],
      ...["--no-index", "-I", ignored ? "--no-exclude-standard" : "--exclude-standard"],
      ...(ignoreCase ? ["--ignore-case"] : []),
      ...["-e", pattern],
    ]);
    const matches = output.split("\n", MAX_LINES + 2).flatMap((match) => {
      const [file = "", line, text] = match.split("\0");
      return text === undefined ? [] : `${scope.name(file)}:${line}:${text.trimEnd()}`;
    });
    const skipped = ignored ? "" : "Ignored files were not searched. ";
    return firstLines(matches, more) || `No match. ${skipped}The pattern is read as ${SYNTAX}.`;
  },
});
