import { Refusal } from "../../../shared/errors.ts";
import { headline } from "../../report.ts";
import { ask } from "../daemon.ts";
import { stopsOf, visit } from "../review/walk.ts";
import { paragraph } from "../terminal/flow.ts";
import { canAsk } from "../terminal/prompt.ts";
import { stdout } from "../terminal/screen.ts";
import { bold } from "../terminal/text.ts";
import { type Output, verb } from "../verb.ts";
import { nextStep } from "../views/phrases.ts";

const LISTED = 50;

export const review = verb("review", {
  summary: "Go through what needs you, a key at a time",
  details: "Questions come first, then parked tasks, then done ones with the riskiest first. Each shows its keys.",
  examples: ["xonectl review"],
}).action(async ({ json }: Output) => {
  if (!canAsk(json) || !stdout.isTerminal) {
    throw new Refusal("usage", "A review needs a terminal, and prints no JSON.", "xonectl report");
  }
  const passed = new Set<number>();
  // Read afresh for each task, since one decision can settle or reopen others.
  const read = () => ask("report.get", { since: "now", limit: LISTED + passed.size });
  let report = await read();
  for (let hasLeft = false, isFirst = true; !hasLeft; isFirst = false) {
    const [stop] = stopsOf(report).filter(({ task }) => !passed.has(task.id));
    if (!stop) break;
    if (isFirst) stdout.write(paragraph(bold(headline(report)), stdout.width));
    const all = [report.questions, ...report.parked, report.ready].reduce((sum, { total }) => sum + total, 0);
    const outcome = await visit(stop, `${Math.max(all - passed.size, 1)} to go`);
    if (outcome === "passed") passed.add(stop.task.id);
    hasLeft = outcome === "left";
    report = await read();
  }
  const isHeld = report.holds.length + report.stuck.length > 0;
  stdout.write(
    "\n",
    paragraph(bold(headline(report)), stdout.width),
    isHeld && nextStep("xonectl report", stdout.width),
  );
});
