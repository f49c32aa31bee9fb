import { basename } from "node:path";
import type { Schedule } from "../../../shared/methods/schedule.ts";
import { clockTime, count, oneLine } from "../../words.ts";
import { paragraph } from "../terminal/flow.ts";
import { table } from "../terminal/table.ts";
import { dim, line, type Text, yellow } from "../terminal/text.ts";
import { nextStep, warning } from "./phrases.ts";

export function scheduleList(schedules: Schedule[], width: number): Text {
  if (schedules.length === 0) {
    return [line("There is no schedule."), nextStep('xonectl schedule add "0 3 * * 1" "what to do"', width)];
  }
  const columns = [
    { heading: "ID", alignRight: true },
    { heading: "WHEN", shrinksTo: 24 },
    { heading: "NEXT" },
    { heading: "LAST" },
    { heading: "PROJECT", shrinksTo: 8 },
    { heading: "TITLE", shrinksTo: 10 },
  ];
  const rows = schedules.map(({ id, cron, tz, dueAt, fault, lastTask, project, title }) => [
    String(id),
    [cron, " ", dim(tz)],
    fault ? yellow("overdue") : dueAt ? clockTime(dueAt) : "never",
    lastTask !== null && `task ${lastTask}`,
    oneLine(basename(project)),
    title,
  ]);
  return [table(columns, rows, width), schedules.map((schedule) => troubles(schedule, width))];
}

function troubles({ id, dueAt, fault, skipped, lastTask }: Schedule, width: number): Text {
  const overdue = `Schedule ${id} cannot add its run of ${dueAt && clockTime(dueAt)}, and keeps trying.`;
  return [
    skipped > 0 &&
      warning(`Schedule ${id} left out ${count(skipped, "run")} while task ${lastTask} had not ended.`, width),
    fault && [warning(`${overdue} ${fault.message}`, width), nextStep(fault.next, width, "  ")],
  ];
}

export function newSchedule({ id, title, cron, tz, target, dueAt }: Schedule, width: number): Text {
  const first = dueAt && ` The first is at ${clockTime(dueAt)}, your time.`;
  return [
    paragraph([`Schedule ${id} is added`, dim(": "), title], width),
    paragraph([`It queues a task on ${target} at "${cron}" in ${tz}.`, first], width, { margin: "  " }),
  ];
}
