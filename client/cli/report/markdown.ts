import { basename } from "node:path";
import type { Period, Report } from "../../../shared/report.ts";
import { extentOf, headline, lanePhrases } from "../../report.ts";
import { clockTime, oneLine } from "../../words.ts";
import { barOf, LEGEND } from "./chart.ts";
import { type Item, leftOut, outline } from "./outline.ts";

const CELLS = 48;

/** One line in which nothing is markup, also at the start of a block or in a table. */
const plain = (text: string) =>
  oneLine(text)
    .replace(/[\\`*_[\]<>|~&$#]|^[-+=]/g, "\\$&")
    .replace(/^(\d+)([.)])/, "$1\\$2");

/** No run of backticks in the text can close the fence. */
function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}text\n${text.trimEnd()}\n${fence}`;
}

export function reportMarkdown(report: Report): string {
  const blocks = [
    "# xone report",
    plain(headline(report)),
    ...outline(report).flatMap(({ heading, sentences = [], items, more, next }) => [
      `## ${plain(heading)}`,
      ...sentences.map(plain),
      ...items.flatMap(itemBlocks),
      more && plain(more),
      next && fenced(next),
    ]),
    ...chartBlocks(report.period),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

function itemBlocks({ tasks, facts = [], message, warnings = [], next }: Item) {
  return [
    ...tasks.map(({ id, title, project }) => `### ${plain(`Task ${id}, ${basename(project)}: ${title}`)}`),
    plain(facts.join(" · ")),
    message && fenced(next ? `${message}\n\nNext: ${next}` : message),
    warnings.map((warning) => `- ${plain(warning)}`).join("\n"),
  ];
}

function chartBlocks(period: Period) {
  const { lanes, total } = period.chart;
  if (lanes.length === 0) return [];
  const extent = extentOf(period);
  const digits = lanes.reduce((most, { id }) => Math.max(most, String(id).length), 0);
  const rows = lanes.map((lane) => {
    const notes = [lane.state, ...lanePhrases(lane)].join(", ");
    return `${String(lane.id).padStart(digits)}  ${barOf(lane, extent, CELLS)}  ${notes}`;
  });
  const heading = `${clockTime(extent.from)} to ${clockTime(extent.to)}  ${LEGEND}`;
  return [fenced([heading, ...rows].join("\n")), leftOut(total, lanes)];
}
