import * as z from "zod";
import { Hold, Spend, State } from "./task.ts";

export const Status = z.object({
  version: z.string(),
  pid: z.int(),
  startedAt: z.iso.datetime(),
  paused: z.boolean(),
  pausedProjects: z.array(z.string()),
  slots: z.object({ used: z.int(), total: z.int() }),
  counts: z.record(State, z.int()),
  agent: z.string().nullable().describe("The default agent"),
  config: z.object({
    path: z.string(),
    error: z.string().nullable().describe("What is wrong with the file, while the last good one stays in use"),
  }),
  sandbox: z.enum(["on", "off", "broken"]).describe("While it is broken, nothing runs"),
  holds: z.array(Hold),
  today: Spend.describe("Of all agents, since local midnight"),
  problems: z.array(z.string()),
});
export type Status = z.infer<typeof Status>;

/** The result of one of the doctor's checks. */
export const Finding = z.object({
  subject: z.string(),
  status: z.enum(["ok", "skipped", "warning", "fault"]),
  message: z.string(),
  next: z.string().nullable().describe("The fix. A fault always has one"),
});
export type Finding = z.infer<typeof Finding>;
