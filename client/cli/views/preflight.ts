import { basename } from "node:path";
import type { Estimate, Proposal } from "../../../shared/methods/preflight.ts";
import type { Result } from "../../../shared/methods.ts";
import { clockTime, count, duration, oneLine } from "../../words.ts";
import { hanging, paragraph } from "../terminal/flow.ts";
import { bold, dim, green, line, red, type Text, yellow } from "../terminal/text.ts";
import { truncate } from "../terminal/width.ts";
import { findingLines, isFault } from "./findings.ts";

export function proposalHeading({ id, project, title }: Proposal, width: number): Text {
  return [
    "\n",
    line(truncate([bold(`Task ${id}`), dim(` in ${oneLine(basename(project))}: `), oneLine(title)], width)),
  ];
}

export function refinedLines({ brief, criteria }: Proposal, width: number): Text {
  return [
    line(dim("  Proposed brief")),
    paragraph(brief, width, { margin: "    " }),
    criteria.length > 0 && [line(dim("  Done only if")), criteria.map((each) => hanging("  - ", each, width))],
  ];
}

/** For a reader who cannot be asked. */
export function proposalLines(proposal: Proposal, width: number): Text {
  return [
    proposalHeading(proposal, width),
    proposal.questions.map((question) => hanging(yellow("  ? "), question, width)),
    refinedLines(proposal, width),
    line(dim("  Nothing was changed. To answer and accept, run this on a terminal.")),
  ];
}

/** The last lines of a preflight: what would stop the night, and when it would end. */
export function outlook({ findings, estimate, paused }: Result<"queue.preflight">, width: number): Text {
  const faults = findings.filter(isFault);
  const warnings = findings.filter(({ status }) => status === "warning").length;
  const caveat = warnings > 0 && yellow(` See the ${warnings === 1 ? "warning" : count(warnings, "warning")} above.`);
  return [
    "\n",
    faults.length > 0
      ? [line(red(`${count(faults.length, "fault")} would stop work tonight:`)), findingLines(faults, width), "\n"]
      : line(green("Found no fault."), caveat),
    paragraph(estimateOf(estimate), width),
    paused && line(yellow("The queue is paused."), " To go on: xonectl resume"),
  ];
}

function estimateOf({ tasks, samples, finishAt }: Estimate): string {
  if (tasks === 0) return "No task is ready to run.";
  if (finishAt === null) return `${count(tasks, "task")} to run. There is no estimate until a task has been done.`;
  const when = `${clockTime(finishAt)}, in ${duration(Math.max(0, Date.parse(finishAt) - Date.now()))}`;
  return `${count(tasks, "task")} would end at about ${when}, going by ${count(samples, "past task")}.`;
}
