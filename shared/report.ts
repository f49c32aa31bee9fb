import * as z from "zod";
import { Stack } from "./landing.ts";
import { Hold, Reason, Spend, State, Task, Waiting } from "./task.ts";

const total = z.int().describe("How many there are, of which `limit` are listed");

/** Why a done task deserves a closer look than the others, gravest first. */
export const Risk = z.enum(["caveats", "untested", "findings", "large"]);
export type Risk = z.infer<typeof Risk>;

export const Ready = z.object({
  task: Task,
  risks: z.array(Risk),
  look: z.enum(["none", "older", "current"]).describe("Whether the person has seen its diff, and at which commit"),
});
export type Ready = z.infer<typeof Ready>;

/** Parked tasks with one cause. */
export const Parked = z.object({ code: Reason.shape.code, total, tasks: z.array(Task) });
export type Parked = z.infer<typeof Parked>;

/** Queued tasks that wait for the person, for one cause that is not a hold. */
export const Stuck = z.object({ waiting: Waiting, total, ids: z.array(z.int()) });
export type Stuck = z.infer<typeof Stuck>;

/** A stretch of time that a task spent in one state, cut to the report's period. */
export const Span = z.object({
  state: State.extract(["queued", "running", "parked"]),
  code: z.string().nullable().describe("Why it was parked, or what it waited for when it was queued"),
  from: z.iso.datetime(),
  to: z.iso.datetime(),
});
export type Span = z.infer<typeof Span>;

const Named = Task.pick({ id: true, title: true, project: true });

/** One task's row in a chart of the period. */
export const Lane = Named.extend({ state: State.describe("At the end of the period"), spans: z.array(Span) });
export type Lane = z.infer<typeof Lane>;

/** What happened between two times. */
export const Period = z.object({
  since: z.iso.datetime(),
  until: z.iso.datetime(),
  ended: z
    .object({ done: z.int(), parked: z.int(), discarded: z.int(), landed: z.int() })
    .describe("Tasks by the last thing that became of them in the period"),
  landed: z.array(Named.extend({ caveats: Task.shape.caveats })),
  spend: Spend.describe("Of the attempts that ended in the period"),
  agents: z.array(z.object({ name: z.string(), spend: Spend })),
  chart: z.object({
    total,
    lanes: z.array(Lane).describe("Those that ran, as they began; then those that still wait"),
  }),
});
export type Period = z.infer<typeof Period>;

/** Only `period` depends on the times asked for. The rest is what needs the person now, however old it is. */
export const Report = z.object({
  questions: z.object({ total, tasks: z.array(Task) }),
  holds: z.array(Hold),
  stuck: z.array(Stuck),
  parked: z.array(Parked),
  ready: z.object({ total, items: z.array(Ready).describe("Done and not landed, the riskiest first") }),
  stacks: z.array(Stack).describe("Which of those land together"),
  running: z.int(),
  queued: z.int(),
  period: Period,
});
export type Report = z.infer<typeof Report>;

/** Each count is of tasks, except `repairs`. */
export const Figures = z.object({
  tasks: z.int(),
  done: z.int().describe("Done now, landed or not"),
  landed: z.int(),
  parked: z.partialRecord(Reason.shape.code, z.int()).describe("Ever parked, by reason"),
  repairs: z.int().describe("Turns spent on the gate's findings"),
  spend: Spend,
  gate: z.object({
    passed: z.int().describe("Ever called done by the gate"),
    sentBack: z.int().describe("Of those: given feedback, rewound or undone while done"),
    discarded: z.int().describe("Of those: discarded while done and not landed"),
    refused: z.int().describe("Ever parked by the gate"),
    accepted: z.int().describe("Of those: accepted by hand while so parked"),
  }),
});
export type Figures = z.infer<typeof Figures>;

const Group = Figures.extend({ name: z.string() });

export const Stats = z.object({
  since: z.iso.datetime().nullable(),
  total: Figures,
  agents: z.array(Group),
  projects: z.array(Group),
});
export type Stats = z.infer<typeof Stats>;
