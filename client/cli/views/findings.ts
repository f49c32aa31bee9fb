import type { Finding } from "../../../shared/status.ts";
import { oneLine } from "../../words.ts";
import { paragraph } from "../terminal/flow.ts";
import { dim, green, plain, red, type Text, yellow } from "../terminal/text.ts";
import { widthOf } from "../terminal/width.ts";
import { nextStep, withTildes } from "./phrases.ts";

const MARKS: Record<Finding["status"], Text> = {
  ok: green("✓"),
  skipped: dim("-"),
  warning: yellow("!"),
  fault: red("✗"),
};

export const isFault = ({ status }: Finding) => status === "fault";

/** A line for each finding, and its fix below it. */
export function findingLines(findings: Finding[], width: number): Text {
  const column = Math.max(...findings.map(({ subject }) => widthOf(oneLine(subject)))) + 2;
  const margin = " ".repeat(column + 2);
  return findings.map(({ subject, status, message, next }) => {
    const first = [MARKS[status], " ", oneLine(subject), " ".repeat(column - widthOf(oneLine(subject)))];
    const style = status === "skipped" ? dim : plain;
    return [
      paragraph(style(withTildes(message)), width, { first, margin }),
      next && nextStep(withTildes(next), width, margin),
    ];
  });
}
