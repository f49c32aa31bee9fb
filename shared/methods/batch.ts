import * as z from "zod";
import { State, Task } from "../task.ts";
import { choices, method, path, start, text, word } from "./params.ts";

const { title: _, ...sharedChoices } = choices;
const notes = z.array(z.string()).describe("What the person should know");

/** A task of a file, and what becomes of it. */
const Entry = z.object({
  line: z.int(),
  title: z.string(),
  status: z.enum(["new", "known", "ticked"]).describe("Only a new one is added"),
  id: z.int().nullable().describe("Null if it is not in the queue"),
  state: State.nullable(),
  afterLine: z.int().nullable().describe("The line of its predecessor, if that is new too"),
  plan: Task.pick({
    brief: true,
    project: true,
    target: true,
    agent: true,
    judge: true,
    checks: true,
    allowTestChanges: true,
    allowBaseFailures: true,
    after: true,
    notBefore: true,
  })
    .extend({ attach: z.array(z.string()) })
    .nullable()
    .describe("Null unless it is new"),
});
export type Entry = z.infer<typeof Entry>;

export const batchMethods = {
  "batch.add": method(
    "write",
    "Queue the new tasks of a Markdown file, all or none. The other params are defaults for each",
    {
      text: z.string().describe("The file's content"),
      file: path.optional().describe("Where it is: its paths start there, and its earlier tasks are known by it"),
      project: path.optional(),
      ...sharedChoices,
      ...start,
      dryRun: z.boolean().optional().describe("Add nothing"),
    },
    z.object({ tasks: z.array(Task).describe("Those that were added"), entries: z.array(Entry), notes }),
  ),
  "task.addIssue": method(
    "write",
    "Queue a task for an issue, whose text is quoted as somebody else's",
    {
      project: path.describe("A folder in a git repository"),
      issue: z.strictObject({
        url: word.regex(/^https?:\/\/\S+$/, "It must be a web address"),
        title: text("title"),
        body: z.string(),
        author: z.string().nullable(),
      }),
      brief: text("brief").optional().describe("The person's own words about it"),
      ...choices,
      ...start,
    },
    Task.extend({ notes }),
  ),
};
