import type { Evidence } from "../../../shared/evidence.ts";
import { brokenOriginals, gapsIn, observations, TRIALS } from "../../evidence.ts";
import { oneLine, pathOnOneLine } from "../../words.ts";
import { hanging } from "../terminal/flow.ts";
import { dim, green, red, type Text, yellow } from "../terminal/text.ts";
import type { Layout } from "./fold.ts";
import { checkResult, verdictResult } from "./results.ts";

const margin = "  ";
const NAMES_SHOWN = 3;
const MARKS = { good: green("✓"), warning: yellow("!"), bad: red("✗") };

const item = (mark: Text, text: Text, { width }: Layout) => hanging([margin, mark, " "], text, width);

/** What the gate saw at the task's head. */
export function observed(evidence: Evidence, layout: Layout): Text {
  const { protectedPaths, setupFailure, checks, verdict, judge } = evidence;
  return [
    protectedPaths.map((path) => item(MARKS.bad, `Changed the protected path ${pathOnOneLine(path)}`, layout)),
    setupFailure && checkResult(setupFailure, "Set-up", layout, margin),
    checks.map((check) => checkResult(check, "Check", layout, margin)),
    brokenOriginals(evidence).map((check) => checkResult(check, TRIALS.originals, layout, margin)),
    observations(evidence).map(({ tone, text, names }) => item(MARKS[tone], [text, listed(names, layout)], layout)),
    judge && verdictResult(verdict, judge, layout, margin),
  ];
}

function listed(names: string[], { full }: Layout): Text {
  const shown = full ? names : names.slice(0, NAMES_SHOWN);
  return shown.length > 0 && dim(`: ${shown.map(oneLine).join(", ")}${shown.length < names.length ? ", …" : ""}`);
}

export function unchecked(evidence: Evidence | null, layout: Layout): Text[] {
  return gapsIn(evidence).map((gap) => item(yellow("?"), gap, layout));
}
