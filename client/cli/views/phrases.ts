import { homedir } from "node:os";
import type { Changes } from "../../../shared/evidence.ts";
import type { Spend, State } from "../../../shared/task.ts";
import { count, spendFacts, withTilde } from "../../words.ts";
import { hanging, paragraph } from "../terminal/flow.ts";
import { bold, cyan, dim, green, joined, line, plain, red, type Style, type Text, yellow } from "../terminal/text.ts";

/** In the order that lists show them: the past first, and what is yet to run nearest the prompt. */
export const STATES: State[] = ["discarded", "done", "parked", "running", "queued"];

export const STATE_STYLES: Record<State, Style> = {
  queued: plain,
  running: cyan,
  parked: yellow,
  done: green,
  discarded: dim,
};

/** Facts on one line. */
export const dotted = (...facts: Text[]) => joined(facts, dim(" · "));

export const homeRelative = (path: string) => withTilde(path, homedir());

/** `homeRelative`, for each path in a sentence. */
export const withTildes = (text: string) => text.replace(/(?<!\S)\/\S+/g, homeRelative);

export function lineCounts({ additions, deletions }: Omit<Changes, "files">): Text {
  return [green(`+${additions}`), " ", red(`-${deletions}`)];
}

export function size(changes: Changes): Text {
  return changes.files === 0 ? "no changes" : [count(changes.files, "file"), " ", lineCounts(changes)];
}

/** A sentence, which starts with a capital, is wrapped. A command is not, so that it can be copied. */
export function nextStep(next: string, width: number, margin = ""): Text {
  const indent = `${margin}      `;
  // Where "Do this: command" is too long for a line, the command gets one of its own.
  const split = (step: string) => (indent.length + step.length > width ? step.replace(/^([A-Z].*?:) /, "$1\n") : step);
  return next
    .split("\n")
    .flatMap((step) => split(step).split("\n"))
    .map((step, index) => {
      const first = index === 0 ? [margin, bold("Next: ")] : indent;
      return /^[A-Z][a-z]|\.$/.test(step) ? paragraph(step, width, { first, margin: indent }) : line(first, step);
    });
}

export const warning = (text: Text, width: number, margin = "") => hanging([margin, yellow("! ")], text, width);

export const spendOf = (spend: Spend): Text => dotted(...spendFacts(spend));
