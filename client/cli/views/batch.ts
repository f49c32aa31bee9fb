import { basename } from "node:path";
import type { Entry } from "../../../shared/methods/batch.ts";
import { clockTime, count, grouped, oneLine } from "../../words.ts";
import { paragraph } from "../terminal/flow.ts";
import { table } from "../terminal/table.ts";
import { bold, dim, line, type Text } from "../terminal/text.ts";
import { dotted, homeRelative } from "./phrases.ts";

/** The tasks that a file added. */
export function addedEntries(entries: Entry[], width: number): Text {
  const ids = new Map(entries.map(({ line, id }) => [line, id]));
  const rows = entries.flatMap(({ id, title, plan, afterLine }) => {
    const after = afterLine === null ? plan?.after : ids.get(afterLine);
    return plan ? [[String(id), oneLine(basename(plan.project)), title, after ? dim(`after ${after}`) : null]] : [];
  });
  const columns = [
    { heading: "ID", alignRight: true },
    { heading: "PROJECT", shrinksTo: 10 },
    { heading: "TITLE", shrinksTo: 10 },
    {},
  ];
  return [rows.length > 0 && table(columns, rows, width), paragraph(tally(entries, "Added"), width)];
}

/** How each task of a file was read, with every option, since a line of prose may have been taken for one. */
export function plannedEntries(entries: Entry[], width: number): Text {
  const margin = " ".repeat(String(entries.at(-1)?.line).length + 7);
  const described = entries.map((entry) => {
    const first = dim(`Line ${entry.line}`.padEnd(margin.length));
    const title = entry.plan ? bold(entry.title) : dim(`${entry.title} (${whyLeftOut(entry)})`);
    return [paragraph(title, width, { first, margin }), paragraph(optionsOf(entry), width, { margin })];
  });
  return [described, line(), paragraph(tally(entries, "Would add"), width)];
}

const whyLeftOut = ({ status, id, state }: Entry) => (status === "ticked" ? "ticked" : `already task ${id}, ${state}`);

function optionsOf({ plan, afterLine }: Entry): Text {
  if (!plan) return null;
  return dotted(
    homeRelative(plan.project),
    `onto ${plan.target}`,
    `agent ${plan.agent}`,
    plan.judge && `judge ${plan.judge}`,
    afterLine !== null && `after line ${afterLine}`,
    plan.after !== null && `after task ${plan.after}`,
    plan.notBefore && `at ${clockTime(plan.notBefore)}`,
    plan.checks?.length === 0 && "no check",
    ...(plan.checks ?? []).map((check) => `check \`${oneLine(check)}\``),
    ...plan.attach.map((file) => `attach ${homeRelative(file)}`),
    plan.allowTestChanges && "may change tests",
    plan.allowBaseFailures && "base may fail",
  );
}

function tally(entries: Entry[], done: string): string {
  const number = (wanted: Entry["status"]) => entries.filter(({ status }) => status === wanted).length;
  const [fresh, known, ticked] = [number("new"), number("known"), number("ticked")];
  const leftOut = [known > 0 && `${grouped(known)} added before`, ticked > 0 && `${grouped(ticked)} ticked`].filter(
    Boolean,
  );
  const start = fresh > 0 ? `${done} ${count(fresh, "task")}.` : "Nothing is new.";
  return leftOut.length > 0 ? `${start} Left out: ${leftOut.join(" and ")}.` : start;
}
