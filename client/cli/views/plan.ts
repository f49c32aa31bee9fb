import type { TaskEvent } from "../../../shared/events.ts";
import { oneLine } from "../../words.ts";
import { hanging } from "../terminal/flow.ts";
import { bold, cyan, dim, line, type Text } from "../terminal/text.ts";
import type { Layout } from "./fold.ts";

export type Step = Extract<TaskEvent, { type: "plan" }>["steps"][number];

// Not the tick of a check: that a step is done is the agent's claim.
const BOXES: Record<Step["status"], Text> = { pending: dim("[ ] "), "in-progress": cyan("[>] "), done: dim("[x] ") };

/** An agent sends its whole plan at each change. While the steps stay the same, only those that moved are shown. */
export function planUpdate(steps: Step[], before: Step[], { width, full }: Layout): Text {
  const isSame = steps.length === before.length && steps.every(({ text }, at) => text === before[at]?.text);
  const shown = isSame && !full ? steps.filter(({ status }, at) => status !== before[at]?.status) : steps;
  const done = steps.filter(({ status }) => status === "done").length;
  return (
    shown.length > 0 && [
      line("  ", bold("Plan"), dim(` ${done} of ${steps.length} done`)),
      shown.map(({ text, status }) => hanging(["    ", BOXES[status]], oneLine(text), width)),
    ]
  );
}
