import * as z from "zod";
import { Changes, Check, Judgement, Trial, Verdict } from "./evidence.ts";
import type { Stack } from "./landing.ts";
import type { Progress } from "./methods/preflight.ts";
import { Cause, Caveat, Point, Purpose, Reason, Stage, State, Task, Turn, Usage, Waiting } from "./task.ts";

const event = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({ type: z.literal(type), ...shape });

/** Set on what the judge did; absent on what the worker did. */
const by = z.literal("judge").optional();

/** What an agent does. `text`, `reasoning` and `output` are pieces of a stream and may end anywhere in a line. */
export const AgentEvent = z.discriminatedUnion("type", [
  event("text", { by, text: z.string() }),
  event("reasoning", { by, text: z.string() }),
  event("output", { by, text: z.string(), stream: z.enum(["stdout", "stderr"]) }),
  event("tool-call", {
    by,
    callId: z.string(),
    tool: z.string(),
    title: z.string().describe("The path, pattern or command"),
    writes: z.string().optional().describe("The path that the call means to write"),
    preview: z.string().optional().describe("The start of the intended change, as - and + lines"),
  }),
  event("tool-result", { by, callId: z.string(), ok: z.boolean(), text: z.string() }),
  event("usage", { by, ...Usage.shape }),
  event("cost", { by, usd: z.number().describe("Since the last such event, as the agent reports it") }),
  event("plan", {
    by,
    steps: z.array(z.object({ text: z.string(), status: z.enum(["pending", "in-progress", "done"]) })),
  }),
  event("notice", { by, text: z.string() }),
]);
export type AgentEvent = z.infer<typeof AgentEvent>;

export const EventBody = z.discriminatedUnion("type", [
  ...AgentEvent.options,
  event("state", {
    state: State,
    reason: Reason.nullable(),
    waiting: Waiting.nullable(),
    caveats: z.array(Caveat),
  }),
  event("stage", { stage: Stage }),
  event("turn-start", { turn: z.int(), agent: z.string(), purpose: Purpose }),
  event("request", { text: z.string(), fresh: z.boolean().describe("It starts a new thread") }),
  event("turn-end", {
    turn: z.int(),
    outcome: Turn.shape.outcome,
    cause: Cause.nullable(),
    detail: z.string().nullable(),
    commit: z.string().nullable(),
    changes: Changes,
  }),
  event("point", { point: Point }),
  event("feedback", { text: z.string() }),
  event("check-start", { command: z.string(), setup: z.boolean(), trial: Trial.optional() }),
  event("check", { setup: z.boolean(), trial: Trial.optional(), ...Check.shape }),
  event("verdict", { commit: z.string(), verdict: Verdict.nullable(), ...Judgement.shape }),
]);
export type EventBody = z.infer<typeof EventBody>;

/** One entry of a task's transcript. `seq` counts from 1 without gaps. */
export const TaskEvent = z.object({ taskId: z.int(), seq: z.int(), at: z.iso.datetime() }).and(EventBody);
export type TaskEvent = z.infer<typeof TaskEvent>;

/** A task as it is now. Changes that follow each other quickly may arrive as one. */
export const QueueEvent = event("task", { task: Task });
export type QueueEvent = z.infer<typeof QueueEvent>;

/** What the daemon sends unasked, by method name. */
export interface Notifications {
  "task.event": TaskEvent;
  "queue.event": QueueEvent;
  "stack.event": { stacks: Stack[] };
  /** To the caller of `task.land` or `task.undo`: what is being done now. */
  "land.event": { text: string };
  /** To the caller of `queue.preflight`. */
  "preflight.event": Progress;
}
