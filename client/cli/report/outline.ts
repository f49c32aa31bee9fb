import { basename } from "node:path";
import type { Group } from "../../../shared/groups.ts";
import type { Stack } from "../../../shared/landing.ts";
import type { Parked, Period, Ready, Report } from "../../../shared/report.ts";
import { listed } from "../../../shared/stack-words.ts";
import type { Task } from "../../../shared/task.ts";
import { alike, CAUSES, LOOKS, periodHeading, periodSentences, riskSentences, waitHeading } from "../../report.ts";
import { idsThatAre, stackSentences } from "../../stack.ts";
import { count, grouped, oneLine } from "../../words.ts";

/** Every string is plain text, whoever wrote it. */
export interface Item {
  tasks: Pick<Task, "id" | "title" | "project">[];
  facts?: string[];
  message?: string;
  warnings?: string[];
  next?: string;
}

export interface Section {
  heading: string;
  sentences?: string[];
  items: Item[];
  /** What is left out, and how to see it. */
  more?: string;
  next?: string;
}

/** The report as the terminal and Markdown both lay it out. The period comes last. */
export function outline({ questions, holds, stuck, parked, ready, stacks, period }: Report): Section[] {
  const waits = [
    ...holds.map((hold) => `${waitHeading(hold, hold.tasks)}: ${hold.message}`),
    ...stuck.map(({ waiting, total, ids }) => {
      const which = ids.length < total ? `${ids.slice(0, 10).join(", ")}, …` : listed(ids, 10);
      return `${waitHeading(waiting, total)} (${which}): ${waiting.message}`;
    }),
  ];
  const sections: (Section | false)[] = [
    questions.total > 0 && parkedSection({ code: "question", ...questions }),
    waits.length > 0 && { heading: "Held", sentences: waits, items: [] },
    ...parked.map(parkedSection),
    ready.total > 0 && {
      heading: `Ready to land (${grouped(ready.total)})`,
      sentences: stacks.map(stackLine),
      items: ready.items.map(readyItem),
      more: leftOut(ready.total, ready.items),
      next: `xonectl review${stacks.some((stack) => idsThatAre("ready", stack).length > 0) ? "\nxonectl land --all" : ""}`,
    },
    periodSection(period),
  ];
  return sections.filter((section) => section !== false);
}

export const leftOut = (total: number, shown: unknown[]) =>
  total > shown.length ? `… and ${grouped(total - shown.length)} more. Raise --limit to see them.` : undefined;

const stackLine = (stack: Stack) => `${basename(stack.project)}, ${stack.target}: ${stackSentences(stack).join(" ")}`;

function parkedSection(group: Parked): Section {
  const { code, total, tasks } = group;
  const heading = `${code === "question" ? "" : "Parked: "}${CAUSES[code]} (${grouped(total)})`;
  return { heading, items: alike(group).map(parkedItem), more: leftOut(total, tasks) };
}

export function parkedItem(tasks: Group<Task>): Item {
  const [{ reason }] = tasks;
  const each = tasks.length > 1 && reason?.code !== "base-failing" ? "\nLikewise for the others." : "";
  return { tasks, message: reason?.message, next: reason ? reason.next + each : undefined };
}

export function readyItem(ready: Ready): Item {
  const { task, look } = ready;
  const { changes, checks = [], verdict } = task.evidence ?? {};
  const facts = [
    changes && `${count(changes.files, "file")} +${changes.additions} -${changes.deletions}`,
    checks.length > 0 &&
      `${checks.filter(({ status }) => status === "passed").length} of ${count(checks.length, "check")} passed`,
    verdict && `the judge says ${verdict}`,
    task.after !== null && `after ${task.after}`,
    task.pullRequest,
    LOOKS[look],
  ];
  const warnings = riskSentences(ready).map(oneLine);
  return { tasks: [task], facts: facts.filter((fact) => typeof fact === "string"), warnings };
}

function periodSection(period: Period): Section {
  const items = period.landed.map((task) => ({
    tasks: [task],
    facts: ["landed"],
    warnings: task.caveats.map(({ code, message }) => `${code}: ${oneLine(message)}`),
  }));
  const more = leftOut(period.ended.landed, items);
  return { heading: periodHeading(period), sentences: periodSentences(period), items, more };
}
