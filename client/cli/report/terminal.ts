import { basename } from "node:path";
import type { Period, Report } from "../../../shared/report.ts";
import { extentOf, headline, lanePhrases } from "../../report.ts";
import { clockTime, oneLine } from "../../words.ts";
import { paragraph } from "../terminal/flow.ts";
import { table } from "../terminal/table.ts";
import { bold, cyan, dim, line, type Text } from "../terminal/text.ts";
import { truncate } from "../terminal/width.ts";
import { fold, type Layout } from "../views/fold.ts";
import { dotted, nextStep, warning } from "../views/phrases.ts";
import { barOf, GLYPHS, LEGEND } from "./chart.ts";
import { type Item, leftOut, outline } from "./outline.ts";

const margin = "    ";
const CELLS = 24;

export function reportLines(report: Report, layout: Layout): Text {
  const { width } = layout;
  return [
    paragraph(bold(headline(report)), width),
    outline(report).map(({ heading, sentences = [], items, more, next }) => [
      "\n",
      line(bold(heading)),
      sentences.map((sentence) => paragraph(sentence, width, { first: "  ", margin })),
      items.map((item) => itemLines(item, layout)),
      more ? paragraph(dim(more), width, { margin: "  " }) : null,
      next ? nextStep(next, width, "  ") : null,
    ]),
    chartLines(report.period, width),
  ];
}

export function itemLines({ tasks, facts = [], message = "", warnings = [], next }: Item, layout: Layout): Text {
  const { width } = layout;
  return [
    tasks.map(({ id, title, project }) =>
      line(truncate(["  ", cyan(String(id)), " ", dim(`${oneLine(basename(project))}: `), oneLine(title)], width)),
    ),
    paragraph(dim(dotted(...facts)), width, { margin }),
    paragraph(fold(message, layout, { lines: 8 }), width, { margin }),
    warnings.map((text) => warning(text, width, margin)),
    next ? nextStep(next, width, margin) : null,
  ];
}

function chartLines(period: Period, width: number): Text {
  const { lanes, total } = period.chart;
  if (lanes.length === 0) return null;
  const extent = extentOf(period);
  const painted = (bar: string) => [...bar].map((cell) => (cell === GLYPHS.running ? cyan(cell) : dim(cell)));
  const rows = lanes.map((lane) => [
    `  ${lane.id}`,
    painted(barOf(lane, extent, CELLS)),
    lane.state,
    lanePhrases(lane).join(", "),
  ]);
  return [
    "\n",
    paragraph(dim(`${clockTime(extent.from)} to ${clockTime(extent.to)}  ${LEGEND}`), width, { margin: "  " }),
    table([{ alignRight: true }, {}, {}, { shrinksTo: 10 }], rows, width),
    paragraph(dim(leftOut(total, lanes) ?? null), width, { margin: "  " }),
  ];
}
