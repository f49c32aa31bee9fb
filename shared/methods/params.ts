import * as z from "zod";

export const id = z.int().positive().describe("The task's id");
export const text = (what: string) => z.string().regex(/\S/, `The ${what} is empty`);
export const word = z.string().regex(/^[^\0]*[^\s\0][^\0]*$/, "It must not be empty or hold a NUL");
export const path = word.startsWith("/", "It must be an absolute path");
export const attach = z.array(path).optional().describe("Files to copy for the agent");

export const waivers = {
  allowTestChanges: z.boolean().optional().describe("Original tests that fail or no longer run give only a caveat"),
  allowBaseFailures: z.boolean().optional().describe("Tests that already fail at the base give only a caveat"),
};

/** What a person can choose at `add` and change with `edit`. */
export const choices = {
  title: text("title").optional().describe("Default: the brief's first line"),
  agent: word.optional(),
  judge: word.optional().describe('An agent, or "none"'),
  check: z.array(word).min(1).optional().describe("Commands to run instead of the project's checks"),
  noCheck: z.boolean().optional(),
  ...waivers,
  after: id.optional().describe("Start from this task's work, once it is done"),
  at: word.optional().describe('Start no sooner than this, such as "23:00", "tomorrow 7:30" or "in 2h"'),
};

/** Where a new task starts, and what it is given. */
export const start = {
  onto: word.optional().describe("The branch to start from. Default: the one checked out"),
  attach,
};

export function method<Shape extends z.ZodRawShape, Result extends z.ZodType>(
  access: "read" | "write",
  summary: string,
  params: Shape,
  result: Result,
) {
  return { access, summary, params: z.strictObject(params), result };
}
