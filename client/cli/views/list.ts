import { basename } from "node:path";
import { groupBy } from "../../../shared/groups.ts";
import type { State, Task } from "../../../shared/task.ts";
import { age, clockTime, count, grouped, oneLine, STAGES } from "../../words.ts";
import { paragraph } from "../terminal/flow.ts";
import { type Column, table } from "../terminal/table.ts";
import { dim, type Text, yellow } from "../terminal/text.ts";
import { STATE_STYLES, STATES, size } from "./phrases.ts";

const hasLanded = ({ state, landed }: Task) => state === "done" && landed !== null;

/** Tasks by state, and within a state in the order given. */
export function taskTable(tasks: Task[], width: number, now: number): Text {
  const manyProjects = tasks.some(({ project }) => project !== tasks[0]?.project);
  const columns: Column[] = [
    { heading: "ID", alignRight: true },
    { heading: "STATE" },
    { heading: "AGE", alignRight: true },
    ...(manyProjects ? [{ heading: "PROJECT", shrinksTo: 10 }] : []),
    { heading: "TITLE", shrinksTo: 10 },
    { heading: "NOTE" },
  ];
  const rank = (task: Task) => STATES.indexOf(task.state) - (hasLanded(task) ? 0.5 : 0);
  const items = grouping(tasks.toSorted((a, b) => rank(a) - rank(b)));
  const rows = items.map(([task, ...others]) => [
    String(task.id),
    hasLanded(task) ? dim("landed") : STATE_STYLES[task.state](task.state),
    dim(age((hasLanded(task) && task.landedAt) || task.changedAt, now)),
    ...(manyProjects ? [oneLine(basename(task.project))] : []),
    others.length > 0 ? `With ${others.map(({ id }) => id).join(", ")}: their base fails` : oneLine(task.title),
    [note(task), others.length > 0 && dim(` (${count(others.length + 1, "task")})`)],
  ]);
  return table(columns, rows, width);
}

/** Tasks that are parked for the same failing base are one item, since one command frees them all. */
const grouping = (tasks: Task[]) =>
  groupBy(tasks, ({ id, reason, base, project }) => (reason?.code === "base-failing" ? `${base} ${project}` : id));

function note({ state, reason, waiting, stage, caveats, evidence, after }: Task): Text {
  if (reason) return yellow(reason.code);
  if (waiting) {
    const { code, until, needsPerson } = waiting;
    const start = code === "not-before" && until && `starts ${clockTime(until)}`;
    return (needsPerson ? yellow : dim)(code === "after" ? `after ${after}` : start || code);
  }
  if (stage) return STAGES[stage];
  if (state !== "done") return null;
  if (caveats.length > 0) return yellow(`! ${caveats.map(({ code }) => code).join(", ")}`);
  return evidence && size(evidence.changes);
}

/** Says what the table leaves out, given how many tasks there are in each state. */
export function omissions(shown: Task[], totals: Partial<Record<State, number>>, width: number): Text {
  const more = STATES.flatMap((state) => {
    const listed = shown.filter((task) => task.state === state).length;
    const hidden = (totals[state] ?? 0) - listed;
    return listed > 0 && hidden > 0 ? [`${grouped(hidden)} more ${state}`] : [];
  });
  return more.length > 0 && paragraph(dim(`… and ${more.join(", ")}. Raise --limit to see them.`), width);
}
