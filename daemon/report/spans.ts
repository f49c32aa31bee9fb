import type { Lane, Period, Span } from "../../shared/report.ts";
import type { Step } from "../store/history.ts";

export type Bounds = Pick<Period, "since" | "until">;

/** How a task passed a period. Null if it did not yet exist. */
export function passageOf(steps: Step[], { since, until }: Bounds): Pick<Lane, "state" | "spans"> | null {
  const taken = steps.filter(({ at }) => at < until);
  const spans = taken.flatMap(({ at, state, code }, index): Span[] => {
    const [from, to] = [at > since ? at : since, taken[index + 1]?.at ?? until];
    return state === "done" || state === "discarded" || to <= from ? [] : [{ state, code, from, to }];
  });
  const last = taken.at(-1);
  return last ? { state: last.state, spans } : null;
}
