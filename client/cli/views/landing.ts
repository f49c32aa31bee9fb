import { groupBy } from "../../../shared/groups.ts";
import type { Landed, LandResult, Left, Stack } from "../../../shared/landing.ts";
import { idsThatAre, readySentence, unknownSentence, whyOut } from "../../stack.ts";
import { oneLine, short } from "../../words.ts";
import { hanging, paragraph } from "../terminal/flow.ts";
import { bold, dim, green, joined, line, red, type Text, yellow } from "../terminal/text.ts";
import { truncate } from "../terminal/width.ts";
import { dotted, homeRelative, nextStep } from "./phrases.ts";
import { explanation } from "./standing.ts";

export function stackLines(stacks: Stack[], width: number): Text {
  if (stacks.length === 0) return line("No done task waits to land.");
  const views = stacks.map((stack) => [
    line(dotted(bold(homeRelative(stack.project)), [stack.target, stack.tip && dim(` at ${short(stack.tip)}`)])),
    hanging(green("  ✓ "), readySentence(stack), width),
    stack.entries.map((entry) => hanging(red("  ✗ "), whyOut(entry, stack.target), width)),
    hanging(yellow("  ? "), unknownSentence(stack), width),
  ]);
  const canLand = stacks.some((stack) => idsThatAre("ready", stack).length > 0);
  return [joined(views, "\n"), canLand && nextStep("xonectl land --all", width)];
}

export function landingLines({ landed, left }: LandResult, width: number): Text {
  if (landed.length + left.length === 0) return line("No done task waits to land.");
  return [landed.map((task) => landedLines(task, width)), leftLines(left, width)];
}

function landedLines({ id, title, target, commit, pullRequest, caveats }: Landed, width: number): Text {
  const how = commit ? `landed on ${target} as ${short(commit)}` : `landed, with no change to ${target}`;
  return [
    line(truncate([green("✓ "), `Task ${id} ${pullRequest ? "is pushed" : how}`, dim(": "), oneLine(title)], width)),
    pullRequest && line("  ", pullRequest),
    explanation({ state: "done", reason: null, waiting: null, caveats }, width),
  ];
}

/** A cause that keeps several tasks back is said once, with one command for them all. */
function leftLines(left: Left[], width: number): Text {
  const heading = ({ id, title, sentBack }: Left) => [
    red("✗ "),
    `Task ${id} ${sentBack ? "is queued again" : "did not land"}`,
    dim(": "),
    oneLine(title),
  ];
  return groupBy(left, ({ message }) => message).map((alike) => {
    const [{ id, message, next }] = alike;
    const forAll = next.replace(`xonectl land ${id}`, `xonectl land ${alike.map((task) => task.id).join(" ")}`);
    return [
      alike.map((task) => line(truncate(heading(task), width))),
      paragraph(message, width, { margin: "  " }),
      nextStep(forAll, width, "  "),
    ];
  });
}
