import type { TaskEvent } from "../../../shared/events.ts";
import { checkLabel, isWorthShowing } from "../../transcript.ts";
import { dollars, oneLine, short } from "../../words.ts";
import { paragraph } from "../terminal/flow.ts";
import { bold, cyan, dim, line, red, type Text } from "../terminal/text.ts";
import { truncate } from "../terminal/width.ts";
import { excerpt, fold, type Layout } from "./fold.ts";
import { changeStyle } from "./patch.ts";
import { dotted, size, warning } from "./phrases.ts";
import { checkResult, turnOutcome, verdictResult } from "./results.ts";
import { explanation, stateOf } from "./standing.ts";

export type ToolCall = Extract<TaskEvent, { type: "tool-call" }>;
type Whole = Exclude<TaskEvent, { type: "text" | "reasoning" | "output" | "plan" }>;

const PREVIEW_LINES = 8;

/** How an event that is not part of a stream is shown, if it is. `farCall` is a result's call, unless it is just above. */
export function entry(event: Whole, layout: Layout, farCall?: ToolCall): Text {
  const { width } = layout;
  if (!isWorthShowing(event)) return null;
  switch (event.type) {
    case "state":
      return [line("● ", stateOf(event)), explanation(event, width)];
    case "stage":
      return heading("Judge");
    case "turn-start":
      return heading(dotted(`Turn ${event.turn}`, event.agent, event.purpose));
    case "request":
      return [paragraph(fold(event.text, layout, { lines: 6, style: dim }), width, { margin: cyan("> ") }), "\n"];
    case "feedback":
      return [line(cyan("● "), "Feedback"), paragraph(fold(event.text, layout, { lines: 6 }), width, { margin: "  " })];
    case "tool-call":
      return [callLine(event, layout), preview(event.preview ?? "", layout)];
    case "tool-result":
      return [farCall ? dim(callLine(farCall, layout)) : null, toolResult(event, layout)];
    case "notice":
      return warning(event.text, width, "  ");
    case "turn-end": {
      const commit = event.commit && dim(short(event.commit));
      const summary = dotted([`Turn ${event.turn} `, turnOutcome(event)], size(event.changes), commit);
      return ["\n", line("● ", summary), paragraph(event.detail, width, { margin: "  " })];
    }
    case "point":
      return line("● ", dotted(oneLine(event.point.summary), dim(`point ${event.point.name}`)));
    case "check-start":
      return line(
        dim(truncate(`· Running \`${oneLine(event.command)}\`${event.trial === "base" ? " at the base" : ""}`, width)),
      );
    case "check":
      return checkResult(event, checkLabel(event), layout);
    case "verdict":
      return verdictResult(event.verdict, event, layout);
    case "cost":
      return line(dim(`  Cost ${dollars(event.usd)}`));
    case "usage":
      return null;
  }
}

const heading = (title: Text) => ["\n", line(dim("── "), bold(title), dim(" ──"))];

function callLine({ tool, title }: ToolCall, { width, full }: Layout): Text {
  const first = [cyan("  → "), bold(oneLine(tool)), " "];
  if (full && title) return paragraph(title, width, { first, margin: "    " });
  return line(truncate([first, oneLine(title)], width));
}

function preview(change: string, layout: Layout): Text {
  return excerpt(change, layout, { lines: PREVIEW_LINES, style: (row) => changeStyle(row)(row) });
}

/** A failure is worth more lines than a success, and its cause is at the end. */
function toolResult({ ok, text }: { ok: boolean; text: string }, layout: Layout): Text {
  return excerpt(text, layout, ok ? { lines: 3, style: dim } : { lines: 10, keep: "end", style: red });
}
