import * as z from "zod";
import { Check } from "./evidence.ts";
import { Caveat } from "./task.ts";

/** One done task's place in a stack. */
export const StackEntry = z.object({
  id: z.int(),
  title: z.string(),
  head: z.string(),
  status: z
    .enum(["ready", "unknown", "conflict", "fails", "after", "edited"])
    .describe("ready: it passes with the other ready tasks. edited: its branch has moved since the gate"),
  with: z.array(z.int()).describe("The tasks that it conflicts with, fails with or comes after. None: the target"),
  files: z.array(z.string()).describe("The files that conflict"),
  check: Check.nullable().describe("The check that fails"),
});
export type StackEntry = z.infer<typeof StackEntry>;

/** The done tasks of one project and target, merged in order onto the target's tip. */
export const Stack = z.object({
  project: z.string(),
  target: z.string(),
  tip: z.string().nullable().describe("Null if the target cannot be read"),
  state: z.enum(["waiting", "checking", "settled"]).describe("waiting: for spare capacity"),
  fault: z.string().nullable().describe("What keeps it from being checked, through no fault of a task"),
  checks: z.array(z.string()).describe("The commands that ran on the ready tasks together"),
  baseFailing: z.array(z.string()).describe("Those among `checks` that fail no more than they do at the tip"),
  flaky: z.array(z.string()).describe("Those among `checks` that failed, and did better when they ran again"),
  entries: z.array(StackEntry).describe("In the order of landing"),
  more: z.int().describe("Done tasks that come after those, and are not stacked until there is room"),
});
export type Stack = z.infer<typeof Stack>;

export const Landed = z.object({
  id: z.int(),
  title: z.string(),
  target: z.string(),
  commit: z.string().nullable().describe("Null if the target needed no change"),
  pullRequest: z.string().nullable().describe("With `pr`, its address. The target has not moved"),
  caveats: z.array(Caveat),
});
export type Landed = z.infer<typeof Landed>;

/** A task that did not land. */
export const Left = z.object({
  id: z.int(),
  title: z.string(),
  code: z.enum(["conflict", "fails", "hook", "after", "signing", "checkout", "changed", "fault"]),
  message: z.string(),
  next: z.string(),
  sentBack: z.boolean().describe("It went back to its agent, and passes the gate again before it is done"),
});
export type Left = z.infer<typeof Left>;

export const LandResult = z.object({ landed: z.array(Landed), left: z.array(Left) });
export type LandResult = z.infer<typeof LandResult>;
