import { Risk } from "../../shared/report.ts";
import type { Marks } from "../store/overview.ts";

/** Changed lines. More than these are not read in the minute or two that a task gets. */
const LARGE = 400;

const APPLIES: Record<Risk, (marks: Marks) => boolean> = {
  caveats: ({ caveats }) => caveats > 0,
  untested: ({ proof }) => proof === "untested",
  findings: ({ findings }) => (findings ?? 0) > 0,
  large: ({ lines }) => (lines ?? 0) > LARGE,
};

/** One risk outweighs all the lesser ones together. Equals keep their order. */
export function riskiestFirst(tasks: Marks[]): { id: number; risks: Risk[] }[] {
  const weigh = (marks: Marks) => Risk.options.reduce((sum, risk) => 2 * sum + Number(APPLIES[risk](marks)), 0);
  return tasks
    .toSorted((a, b) => weigh(b) - weigh(a))
    .map((marks) => ({ id: marks.id, risks: Risk.options.filter((risk) => APPLIES[risk](marks)) }));
}
