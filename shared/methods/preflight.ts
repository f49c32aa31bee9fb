import * as z from "zod";
import { Finding } from "../status.ts";
import { Task } from "../task.ts";
import { id, method, text, word } from "./params.ts";

/** What an agent made of a task that it has not begun. Nothing changes until `task.refine`. */
export const Proposal = z.object({
  id: z.int(),
  title: z.string(),
  project: z.string(),
  original: z.string().describe("The brief as it stands"),
  questions: z.array(z.string()),
  brief: z.string(),
  criteria: z.array(z.string()),
});
export type Proposal = z.infer<typeof Proposal>;

export const Estimate = z.object({
  tasks: z.int().describe("How many will run without the person, once nothing is paused"),
  samples: z.int().describe("How many past tasks it rests on"),
  finishAt: z.iso.datetime().nullable().describe("Null without past tasks, or with none to run"),
});
export type Estimate = z.infer<typeof Estimate>;

export interface Progress {
  done: number;
  total: number;
  doing: string[];
}

export const preflightMethods = {
  "queue.preflight": method(
    "write",
    "Check all that the queued tasks need, and send progress as preflight.event notifications. No task starts meanwhile",
    {
      trial: z.boolean().optional().describe("Ask each agent for one word, which costs a few tokens. Default: true"),
      ask: z
        .boolean()
        .optional()
        .describe("Get proposals. Tasks then wait until this connection ends, or for 15 minutes without a task.refine"),
      wait: word.optional().describe('How long to wait for a project that has no free slot. Default: "2m"'),
    },
    z.object({ findings: z.array(Finding), estimate: Estimate, proposals: z.array(Proposal), paused: z.boolean() }),
  ),
  "task.refine": method(
    "write",
    "Give a task that has had no turn a new brief and criteria. Its first words are kept",
    { id, brief: text("brief"), criteria: z.array(text("criterion")).optional() },
    Task,
  ),
};
