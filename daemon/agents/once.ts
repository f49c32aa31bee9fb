import { messageOf } from "../../shared/errors.ts";
import { withDeadline } from "../process/deadline.ts";
import type { Agent, Request, Thread, TurnContext, TurnResult } from "./agent.ts";

export interface Question extends Pick<TurnContext, "role" | "site" | "instructions" | "emit"> {
  request: Request;
  limitMs: number;
  signal?: AbortSignal;
}

/** One turn in a fresh thread that nobody continues. Null if the time ran out or `signal` aborted. */
export function askOnce(agent: Agent, { request, limitMs, signal: parent, ...turn }: Question) {
  return withDeadline({ limitMs, parent }, async (signal): Promise<TurnResult | null> => {
    const result = await agent
      .runTurn({
        ...turn,
        request: async () => request,
        lateFeedback: async () => null,
        thread: passingThread(),
        alive() {},
        async checkpoint() {},
        signal,
      })
      .catch((error): TurnResult => ({ outcome: "cut", cause: "error", detail: messageOf(error), message: "" }));
    return signal.aborted ? null : result;
  });
}

function passingThread(): Thread {
  const entries: unknown[] = [];
  return {
    read: async () => [...entries],
    async write(from, added) {
      entries.splice(from, entries.length, ...added);
    },
    async markSent() {},
  };
}
