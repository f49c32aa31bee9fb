import * as z from "zod";
import { Changes, Evidence } from "./evidence.ts";

export const State = z.enum(["queued", "running", "parked", "done", "discarded"]);
export type State = z.infer<typeof State>;

/** Why a task is parked. `next` is a command that the person can run. */
export const Reason = z.object({
  code: z.enum([
    "question",
    "cut",
    "interrupted",
    "stopped",
    "budget",
    "project-missing",
    "setup-failed",
    "checks-failed",
    "check-unrunnable",
    "base-failing",
    "tests-changed",
    "protected-path",
    "no-changes",
    "judge-rejected",
    "judge-inconclusive",
    "conflict",
    "land-failed",
    "internal",
  ]),
  message: z.string(),
  next: z.string(),
});
export type Reason = z.infer<typeof Reason>;

/** Why a queued task has not started. */
export const Waiting = z.object({
  code: z.enum([
    "slots",
    "paused",
    "after",
    "not-before",
    "branch-in-use",
    "usage-limit",
    "login",
    "unavailable",
    "budget",
    "disk",
    "review",
  ]),
  message: z.string(),
  until: z.iso.datetime().nullable(),
  needsPerson: z.boolean().describe("The wait does not end by itself"),
});
export type Waiting = z.infer<typeof Waiting>;

/** A condition that a done task went without. */
export const Caveat = z.object({
  code: z.enum([
    "no-checks",
    "no-judge",
    "no-changes",
    "accepted",
    "tests-changed",
    "base-failing",
    "flaky",
    "files-withheld",
    "hooks-skipped",
  ]),
  message: z.string(),
});
export type Caveat = z.infer<typeof Caveat>;

export const Cause = z.enum(["error", "stall", "timeout", "limit", "stop", "shutdown", "crash"]);
export type Cause = z.infer<typeof Cause>;

export const Purpose = z.enum(["brief", "feedback", "repair", "merge", "continue"]);
export type Purpose = z.infer<typeof Purpose>;

export const Stage = z.enum(["workspace", "setup", "turn", "checks", "judge"]);
export type Stage = z.infer<typeof Stage>;

/** Tokens. `input` counts every prompt token, those read from or written to the cache included. */
export const Usage = z.object({ input: z.int(), output: z.int(), cacheRead: z.int(), cacheWrite: z.int() });
export type Usage = z.infer<typeof Usage>;

/** What a task or a day has used. A figure that no agent reported is null, never zero. */
export const Spend = z.object({
  ms: z.int().describe("Time that agents worked"),
  tokens: z.int().nullable().describe("Input that was not read from the cache, and output"),
  usd: z.number().nullable(),
  usdIsPartial: z.boolean().describe("Some of the work has no known cost, so `usd` is a lower bound"),
});
export type Spend = z.infer<typeof Spend>;

/** One cause that keeps tasks waiting. */
export const Hold = Waiting.extend({
  agent: z.string().nullable().describe("Null if it holds every agent"),
  tasks: z.int().describe("How many queued tasks it holds"),
});
export type Hold = z.infer<typeof Hold>;

/** A turn that has ended. */
export const Turn = z.object({
  n: z.int(),
  purpose: Purpose,
  outcome: z.enum(["completed", "cut"]),
  cause: Cause.nullable(),
  detail: z.string().nullable().describe("What cut the turn"),
  commit: z.string().nullable().describe("Null if the turn changed nothing"),
  message: z.string().describe("The agent's last message: a claim, not a fact"),
  intents: z.array(z.string()).describe("Paths that the agent tried to write"),
  startedAt: z.iso.datetime(),
  endedAt: z.iso.datetime(),
});
export type Turn = z.infer<typeof Turn>;

export const Attachment = z.object({ name: z.string(), path: z.string(), bytes: z.int() });
export type Attachment = z.infer<typeof Attachment>;

/** A file that enters no commit. It is kept beside the task and comes back each turn. */
export const Withheld = z.object({
  path: z.string(),
  why: z.enum(["env", "private-key", "large", "submodule", "ignored"]),
});
export type Withheld = z.infer<typeof Withheld>;

/** A stash, branch or submodule commit that the agent left, and that the task's head does not contain. */
export const UnmergedWork = z.object({
  description: z.string(),
  ref: z.string().nullable().describe("Its private ref in the repository. Null if only the task's directory has it"),
});
export type UnmergedWork = z.infer<typeof UnmergedWork>;

export const Task = z.object({
  id: z.int(),
  title: z.string(),
  brief: z.string(),
  criteria: z.array(z.string()).describe("What must hold for the judge to pass it, besides the brief"),
  originalBrief: z.string().nullable().describe("The person's first words, if preflight has refined them"),
  source: z.string().nullable().describe("The file, issue or schedule that it came from"),
  project: z.string().describe("The project's folder"),
  state: State,
  reason: Reason.nullable().describe("Set while parked"),
  waiting: Waiting.nullable().describe("Set while queued"),
  stage: Stage.nullable().describe("Set while running"),
  agent: z.string(),
  judge: z.string().nullable().describe("Null: as the config says"),
  checks: z.array(z.string()).nullable().describe("Null: the project's"),
  allowTestChanges: z.boolean(),
  allowBaseFailures: z.boolean(),
  after: z.int().nullable().describe("Its predecessor"),
  notBefore: z.iso.datetime().nullable(),
  target: z.string().describe("The branch that the task starts from"),
  branch: z.string(),
  base: z.string().nullable().describe("Null until the first turn"),
  head: z.string().nullable(),
  landed: z.string().nullable().describe("The commit that brought its work to the target"),
  landedAt: z.iso.datetime().nullable(),
  pullRequest: z.string().nullable().describe("The address of the one that `land --pr` opened"),
  turns: z.array(Turn),
  caveats: z.array(Caveat),
  evidence: Evidence.nullable().describe("Always about `head`"),
  attachments: z.array(Attachment),
  withheld: z.array(Withheld),
  unmergedWork: z.array(UnmergedWork),
  folder: z.string().describe("Holds the task's `attachments`, `withheld` and `git` directories"),
  usage: Usage.nullable().describe("Null if no agent reported any"),
  spend: Spend,
  createdAt: z.iso.datetime(),
  changedAt: z.iso.datetime().describe("When it entered its state"),
});
export type Task = z.infer<typeof Task>;

/** A place on the timeline that a task can be rewound to. */
export const Point = z.object({
  name: z
    .string()
    .describe("0 is the base, 2 the end of turn 2, 2.1 its first checkpoint, r1 a rewind, m1 a merge, p1 the person's"),
  kind: z.enum(["base", "checkpoint", "turn", "rewind", "merge", "person"]),
  commit: z.string(),
  base: z.string().describe("The task's base at that point"),
  at: z.iso.datetime(),
  outcome: Turn.shape.outcome.nullable(),
  cause: Cause.nullable(),
  summary: z.string(),
  changes: Changes.describe("Since the commit before it"),
});
export type Point = z.infer<typeof Point>;
