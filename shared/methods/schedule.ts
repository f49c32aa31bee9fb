import * as z from "zod";
import { choices, method, path, start, text, word } from "./params.ts";

const { after: _after, at: _at, ...lastingChoices } = choices;

const Schedule = z.object({
  id: z.int(),
  cron: z.string(),
  tz: z.string(),
  title: z.string(),
  brief: z.string(),
  project: z.string(),
  target: z.string(),
  dueAt: z.iso.datetime().nullable().describe("Its next run. In the past while that has a fault"),
  lastTask: z.int().nullable(),
  skipped: z.int().describe("Runs left out since then, because that task had not ended"),
  fault: z
    .object({ message: z.string(), next: z.string() })
    .nullable()
    .describe("Why the run that is due cannot be added"),
});
export type Schedule = z.infer<typeof Schedule>;

export const scheduleMethods = {
  "schedule.add": method(
    "write",
    "Queue a task at the times of a cron expression",
    {
      cron: word.max(200),
      tz: word.optional().describe("A time zone such as Europe/Paris. Default: the daemon's"),
      project: path.describe("A folder in a git repository"),
      brief: text("brief"),
      ...lastingChoices,
      ...start,
    },
    Schedule,
  ),
  "schedule.list": method("read", "List the schedules", {}, z.array(Schedule)),
  "schedule.remove": method(
    "write",
    "Remove a schedule. Its tasks stay",
    { id: z.int().positive().describe("The schedule's id") },
    Schedule,
  ),
};
