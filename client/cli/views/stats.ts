import { basename } from "node:path";
import type { Figures, Stats } from "../../../shared/report.ts";
import { gateSentences } from "../../report.ts";
import { clockTime, costOf, count, duration, grouped, oneLine } from "../../words.ts";
import { paragraph } from "../terminal/flow.ts";
import { table } from "../terminal/table.ts";
import { bold, dim, line, type Text } from "../terminal/text.ts";
import { homeRelative, spendOf } from "./phrases.ts";

type Cells = Record<string, (figures: Figures) => string | number | null>;

const WORK: Cells = {
  TASKS: ({ tasks }) => tasks,
  DONE: ({ done }) => done,
  LANDED: ({ landed }) => landed,
  REPAIRS: ({ repairs }) => repairs,
  TIME: ({ spend }) => duration(spend.ms),
  TOKENS: ({ spend }) => spend.tokens,
  COST: ({ spend }) => costOf(spend)?.replace("at least ", ">=") ?? null,
};

const GATE: Cells = {
  PASSED: ({ gate }) => gate.passed,
  "SENT BACK": ({ gate }) => gate.sentBack,
  DISCARDED: ({ gate }) => gate.discarded,
  PARKED: ({ gate }) => gate.refused,
  ACCEPTED: ({ gate }) => gate.accepted,
};

export function statsLines({ since, total, agents, projects }: Stats, width: number): Text {
  const period = since ? ` since ${clockTime(since)}` : "";
  if (total.tasks === 0) return line(`No tasks${period}.`);
  const hasTwin = (path: string) => projects.filter(({ name }) => basename(name) === basename(path)).length > 1;
  const rows = [
    ...agents.map((figures) => ({ figures, name: [dim("agent "), oneLine(figures.name)] })),
    ...projects.map((figures) => ({
      figures,
      name: [dim("project "), oneLine((hasTwin(figures.name) ? homeRelative : basename)(figures.name))],
    })),
  ];
  const tableOf = (cells: Cells) =>
    table(
      [{ shrinksTo: 14 }, ...Object.keys(cells).map((heading) => ({ heading, alignRight: true }))],
      rows.map(({ name, figures }) => [name, ...Object.values(cells).map((cell) => shown(cell(figures)))]),
      width,
    );
  const parked = rows.filter(({ figures }) => Object.keys(figures.parked).length > 0);
  return [
    paragraph([bold(`${count(total.tasks, "task")}${period}: `), spendOf(total.spend)], width),
    tableOf(WORK),
    parked.length > 0 && ["\n", line(bold("Ever parked, by reason"))],
    parked.map(({ name, figures }) => paragraph([name, ": ", reasons(figures)], width, { first: "", margin: "  " })),
    "\n",
    line(bold("The gate and you")),
    gateSentences(total).map((sentence) => paragraph(sentence, width)),
    tableOf(GATE),
  ];
}

const shown = (value: string | number | null) => (typeof value === "number" ? grouped(value) : (value ?? dim("?")));

const reasons = ({ parked }: Figures) =>
  Object.entries(parked)
    .sort(([, a], [, b]) => b - a)
    .map(([code, tasks]) => `${grouped(tasks)} ${code}`)
    .join(", ");
