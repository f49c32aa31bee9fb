import { groupBy } from "../shared/groups.ts";
import type { Figures, Lane, Parked, Period, Ready, Report, Risk, Span } from "../shared/report.ts";
import { listed } from "../shared/stack-words.ts";
import type { Hold, Reason, Task, Waiting } from "../shared/task.ts";
import { clockTime, count, duration, grouped, spendFacts } from "./words.ts";

/** The heading of the tasks that are parked for each reason. */
export const CAUSES: Record<Reason["code"], string> = {
  question: "Questions",
  cut: "Cut short",
  interrupted: "Interrupted",
  stopped: "Stopped by you",
  budget: "Over budget",
  "project-missing": "The project is gone",
  "setup-failed": "Set-up failed",
  "checks-failed": "Checks failed",
  "check-unrunnable": "A check could not run",
  "base-failing": "The base already fails",
  "tests-changed": "Existing tests were changed",
  "protected-path": "A protected path was changed",
  "no-changes": "Nothing was changed",
  "judge-rejected": "Rejected by the judge",
  "judge-inconclusive": "The judge could not say",
  conflict: "Conflicts",
  "land-failed": "Landing failed",
  internal: "A fault in xone",
};

const WAITS: Record<Waiting["code"], string> = {
  slots: "a slot",
  paused: "resume",
  after: "its predecessor",
  "not-before": "its start time",
  "branch-in-use": "its branch",
  "usage-limit": "a usage limit",
  login: "a login",
  unavailable: "its agent",
  budget: "budget",
  disk: "disk space",
  review: "your review",
};

const sum = (groups: { total: number }[]) => groups.reduce((all, { total }) => all + total, 0);

/** The whole report in a line: "1 question, 2 parked and 4 to review. 1 running." */
export function headline({ questions, holds, stuck, parked, ready, running, queued }: Report): string {
  const some = (number: number, what: string) => (number > 0 ? [`${grouped(number)} ${what}`] : []);
  const needs = [
    ...(questions.total > 0 ? [count(questions.total, "question")] : []),
    ...(holds.length > 0 ? [count(holds.length, "hold")] : []),
    ...some(sum(stuck), "waiting for you"),
    ...some(sum(parked), "parked"),
    ...some(ready.total, "to review"),
  ];
  const going = [...some(running, "running"), ...some(queued, "queued")];
  return `${listed(needs) || "Nothing needs you"}.${going.length > 0 ? ` ${listed(going)}.` : ""}`;
}

/** "3 tasks wait until 03:00 on 5 Jan", to go before the wait's own message. */
export function waitHeading({ until }: Waiting | Hold, tasks: number): string {
  const who = tasks === 0 ? "New tasks would wait" : `${count(tasks, "task")} ${tasks === 1 ? "waits" : "wait"}`;
  return until ? `${who} until ${clockTime(until)}` : who;
}

/** The tasks of one cause, with those together that one command frees or one message explains. */
export const alike = ({ code, tasks }: Parked) =>
  groupBy(tasks, (task) => `${task.project} ${code === "base-failing" ? task.base : task.reason?.message}`);

const RISKS: Record<Risk, (task: Task) => string[]> = {
  caveats: ({ caveats }) => caveats.map(({ code, message }) => `${code}: ${message}`),
  untested: () => ["No test exercises this change."],
  findings: ({ evidence }) => evidence?.judge?.findings.map((finding) => `The judge notes: ${finding}`) ?? [],
  large: () => ["The change is too large for a quick look."],
};

export const riskSentences = ({ task, risks }: Ready) => risks.flatMap((risk) => RISKS[risk](task));

export const LOOKS: Record<Ready["look"], string | null> = {
  none: null,
  older: "changed since you looked",
  current: "seen",
};

export const periodHeading = ({ since, until }: Period) => `From ${clockTime(since)} to ${clockTime(until)}`;

/** What became of the period's tasks, and what they used. */
export function periodSentences({ ended, spend, agents, chart }: Period): string[] {
  const ends = (["done", "landed", "parked", "discarded"] as const).filter((end) => ended[end] > 0);
  const used = agents.map(({ name, spend }) => `${name}: ${spendFacts(spend).join(", ")}.`);
  return [
    ends.length > 0
      ? `${listed(ends.map((end) => `${grouped(ended[end])} ${end}`))}.`
      : `${chart.total > 0 ? "No task ended" : "Nothing happened"}.`,
    ...used,
    ...(used.length > 1 ? [`In all: ${spendFacts(spend).join(", ")}.`] : []),
  ];
}

export type Extent = Pick<Span, "from" | "to">;

/** From the first thing on the chart to the end of the last run or wait. The idle hours around them would squeeze it. */
export function extentOf({ chart, since, until }: Period): Extent {
  const spans = chart.lanes.flatMap((lane) => lane.spans).filter(({ state }) => state !== "parked");
  const times = spans.flatMap(({ from, to }) => [from, to]).sort();
  return { from: times[0] ?? since, to: times.at(-1) ?? until };
}

export const lengthOf = ({ from, to }: Span) => Date.parse(to) - Date.parse(from);

/** "ran 12m 5s", "waited 2h 0m for a login", "was parked 3h 1m (question)". */
export function spanPhrase({ state, code }: Pick<Span, "state" | "code">, ms: number): string {
  if (state === "running") return `ran ${duration(ms)}`;
  if (state === "parked") return `was parked ${duration(ms)} (${code})`;
  return `waited ${duration(ms)}${code ? ` for ${WAITS[code as Waiting["code"]]}` : ""}`;
}

/** How long a task ran, and its longest wait if that was a minute or more. */
export function lanePhrases({ spans }: Lane): string[] {
  const ran = spans.filter(({ state }) => state === "running").reduce((ms, span) => ms + lengthOf(span), 0);
  const [wait] = spans.filter(({ state }) => state === "queued").sort((a, b) => lengthOf(b) - lengthOf(a));
  return [
    ...(ran > 0 ? [spanPhrase({ state: "running", code: null }, ran)] : []),
    ...(wait && (ran === 0 || lengthOf(wait) >= 60_000) ? [spanPhrase(wait, lengthOf(wait))] : []),
  ];
}

/** The gate's record against the person's own decisions. */
export function gateSentences({ gate: { passed, sentBack, discarded, refused, accepted } }: Figures): string[] {
  return [
    `The gate passed ${count(passed, "task")}. You sent back ${grouped(sentBack)} and discarded ${grouped(discarded)}.`,
    `It parked ${count(refused, "task")}. You accepted ${grouped(accepted)} all the same.`,
  ];
}
