import type { Check, Judgement, Verdict } from "../../../shared/evidence.ts";
import type { Turn } from "../../../shared/task.ts";
import { tally } from "../../evidence.ts";
import { checkEnding, duration, oneLine, turnEnding, verdictEnding } from "../../words.ts";
import { hanging, paragraph } from "../terminal/flow.ts";
import { bold, dim, green, red, type Text, yellow } from "../terminal/text.ts";
import { fold, type Layout } from "./fold.ts";
import { dotted } from "./phrases.ts";

const VERDICT_MARKS: Record<Verdict, Text> = { pass: green("✓"), fail: red("✗"), unsure: yellow("?") };

/** A check's result and, unless it passed, the end of its output. */
export function checkResult(check: Check, label: string, layout: Layout, margin = ""): Text {
  const passed = check.status === "passed";
  const ending = passed ? checkEnding(check) : red(checkEnding(check));
  const heading = dotted(
    [label, " `", bold(oneLine(check.command)), "` ", ending],
    check.tests !== undefined && tally(check.tests),
    dim(duration(check.durationMs)),
  );
  const output = (!passed || layout.full === true) && fold(check.output, layout, { lines: 10, keep: "end" });
  return [
    hanging([margin, passed ? green("✓ ") : red("✗ ")], heading, layout.width),
    paragraph(output, layout.width, { margin: [margin, dim("  │ ")] }),
  ];
}

export function verdictResult(verdict: Verdict | null, judge: Judgement, { width }: Layout, margin = ""): Text {
  const first = [margin, VERDICT_MARKS[verdict ?? "unsure"], " "];
  const heading = ["Judge ", bold(judge.agent), " ", verdictEnding(verdict)];
  return [
    hanging(first, heading, width),
    paragraph(judge.summary, width, { margin: `${margin}  ` }),
    judge.findings.map((finding) => hanging(`${margin}  - `, finding, width)),
  ];
}

export function turnOutcome(turn: Pick<Turn, "outcome" | "cause">): Text {
  return turn.outcome === "cut" ? yellow(turnEnding(turn)) : turnEnding(turn);
}
