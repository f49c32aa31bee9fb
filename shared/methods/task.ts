import * as z from "zod";
import { TaskEvent } from "../events.ts";
import { FileChange } from "../evidence.ts";
import { Point, State, Task } from "../task.ts";
import { attach, choices, id, method, path, text, waivers, word } from "./params.ts";

const point = z.union([word, z.int().nonnegative()]).describe("A point's name on the timeline, or its commit");
const after = z.int().nonnegative().optional().describe("Only events whose seq is greater");
const tail = z.int().nonnegative().optional().describe("At most this many of the stored events, from the end");

const filter = {
  all: z.boolean().optional().describe("Discarded tasks too"),
  state: z.array(State).optional(),
  project: path.optional().describe("Only the project that holds this folder"),
};

export const commit = z.string().regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/, "It must be a commit's full id");

const Quote = z.strictObject({
  path: word.describe("From the top of the repository, as in the diff"),
  line: z.int().positive(),
  endLine: z.int().positive().optional(),
  commit: commit.optional().describe("The diff's `to`, or its `from` for removed lines. Default: the head"),
  text: text("comment").optional().describe("What is said about these lines"),
});
export type Quote = z.infer<typeof Quote>;

export const taskMethods = {
  "task.add": method(
    "write",
    "Queue a task",
    {
      project: path.describe("A folder in a git repository"),
      brief: text("brief"),
      ...choices,
      onto: word.optional().describe("The branch to start from. Default: the one checked out"),
      attach,
    },
    Task.extend({ notes: z.array(z.string()).describe("What the person should know") }),
  ),
  "task.edit": method(
    "write",
    "Change a queued or parked task. The brief can change only before the first turn",
    {
      id,
      brief: text("brief").optional(),
      ...choices,
      judge: choices.judge.nullable().describe('An agent, "none", or null for the default'),
      check: choices.check.nullable().describe("Commands to run, or null for the project's checks"),
      noAfter: z.boolean().optional(),
    },
    Task,
  ),
  "task.move": method(
    "write",
    "Move a queued task. Give one of first, last, before and after",
    { id, first: z.boolean().optional(), last: z.boolean().optional(), before: id.optional(), after: id.optional() },
    Task,
  ),
  "task.list": method(
    "read",
    "List tasks in queue order",
    {
      ...filter,
      landed: z.boolean().optional().describe("False: of the done tasks only those that have not landed, listed first"),
      limit: z.int().positive().optional().describe("Of each state, at most the next queued or the newest others"),
    },
    z.array(Task),
  ),
  "task.ids": method("read", "List only the ids of tasks, in queue order", filter, z.array(id)),
  "task.getMany": method(
    "read",
    "Describe tasks in queue order, leaving out any that is gone. With task.ids, it reads thousands and holds nobody up",
    { ids: z.array(id).max(1000) },
    z.array(Task),
  ),
  "task.get": method("read", "Describe a task", { id }, Task),
  "task.log": method(
    "read",
    "Return one page of a task's stored events",
    { id, after, tail },
    z.object({ events: z.array(TaskEvent), more: z.boolean() }),
  ),
  "task.watch": method(
    "read",
    "Send a task's stored events, then its live ones, as task.event notifications",
    { id, after, tail, tailBytes: z.int().positive().optional().describe("At most about this much of them") },
    z.object({
      task: Task,
      after: z.int().describe("The events that are sent follow this one"),
      seq: z.int().describe("The last event stored when `task` was read"),
    }),
  ),
  "task.diff": method(
    "read",
    "Return what changed between two points. Default: from the base to the head",
    {
      id,
      from: point.optional(),
      to: point.optional(),
      new: z.boolean().optional().describe("Only what the task has changed since the last task.look"),
      stat: z.boolean().optional().describe("Leave out the patch"),
      binary: z.boolean().optional().describe("Include binary files, so that the patch always applies"),
    },
    z.object({
      from: z.string().nullable().describe("With `new` it may be a tree: the work last seen, on today's base"),
      to: z.string().nullable(),
      files: z.array(FileChange),
      patch: z.string(),
      encoding: z.enum(["utf8", "base64"]).describe("Of `patch`: base64 only if it is not valid UTF-8"),
      look: z
        .object({
          at: z.iso.datetime(),
          moved: z.boolean().describe("The task has a new base, whose own changes are left out"),
          conflicts: z.array(z.string()).describe("Files in which the patch shows how a conflict with it was resolved"),
        })
        .optional()
        .describe("With `new`, if there has been a look. Otherwise the diff is the whole one"),
    }),
  ),
  "task.timeline": method("read", "List a task's points, oldest first", { id }, z.array(Point)),
  "task.feedback": method(
    "write",
    "Send the agent a message. A parked or done task is queued again",
    {
      id,
      text: text("feedback").optional().describe("Needed unless a quote has a text"),
      quotes: z.array(Quote).max(200).optional().describe("Lines to quote, which are read from git"),
      also: z.array(id).max(1000).optional().describe("More tasks to send it to. All get it, or none"),
      attach,
    },
    Task.extend({ others: z.array(Task).optional().describe("The tasks of `also`") }),
  ),
  "task.retry": method(
    "write",
    "Queue a parked task again. With allowBaseFailures, also all that are parked for the same failing base",
    { id, fresh: z.boolean().optional().describe("Delete the thread and start a new one"), ...waivers },
    Task.extend({ others: z.array(z.int()).describe("The tasks that were queued with it") }),
  ),
  "task.stop": method("write", "Park a queued or running task. Answers once its work is committed", { id }, Task),
  "task.accept": method("write", "Call a parked task done, with a caveat", { id }, Task),
  "task.rewind": method(
    "write",
    "Add a commit that takes a parked or done task's files back to a point, and park the task",
    { id, to: point },
    Task,
  ),
  "task.discard": method("write", "Set a task aside, stopping it if it runs. Its branch stays", { id }, Task),
  "task.restore": method("write", "Bring a discarded task back, parked", { id }, Task),
};
