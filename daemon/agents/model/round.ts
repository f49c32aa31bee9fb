import type { ToolResultPart } from "ai";
import type { TurnContext } from "../agent.ts";
import type { Entry, Memory } from "./memory.ts";
import type { Reply } from "./reply.ts";
import { runCall } from "./tools/call.ts";
import type { Call, Outcome, Tools } from "./tools/tool.ts";

const UNDER_WAY: Outcome = {
  ok: false,
  text: "The turn was cut while this call was under way, so its effect is unknown. Check before you repeat it.",
};
const NOT_RUN: Outcome = { ok: false, text: "The turn was cut before this call, so it did not run." };

/**
 * Stores a reply and runs its calls in order. Before each call the round is stored as it should read if the daemon
 * died during that call, so the thread is valid and true at every instant and needs no repair.
 */
export async function playRound(reply: Reply, tools: Tools, memory: Memory, turn: TurnContext): Promise<void> {
  // An empty reply is not stored: providers refuse to be sent one.
  if (reply.calls.length === 0 && reply.text === "") return;
  const index = memory.entries.length;
  const outcomes: Outcome[] = [];
  let mayHaveWritten = false;
  for (const call of reply.calls) {
    if (turn.signal.aborted) break;
    await memory.replace(index, [entryOf(reply, [...outcomes, UNDER_WAY])]);
    outcomes.push(await runCall(call, tools, turn));
    mayHaveWritten ||= tools.get(call.tool)?.readOnly === false;
  }
  await memory.replace(index, [entryOf(reply, outcomes)]);
  // A turn that was cut is about to be committed anyway.
  if (mayHaveWritten && !turn.signal.aborted) await turn.checkpoint({ still: true });
}

/** What to store of a reply whose calls must not run. */
export function wordsOf({ text }: Reply): Entry[] {
  return text === "" ? [] : [{ kind: "round", messages: [{ role: "assistant", content: text }] }];
}

function entryOf({ parts, calls, tokens }: Reply, outcomes: Outcome[]): Entry {
  const messages: Entry["messages"] = [{ role: "assistant", content: parts }];
  const results = calls.map((call, index) => resultOf(call, outcomes[index] ?? NOT_RUN));
  if (results.length > 0) messages.push({ role: "tool", content: results });
  return { kind: "round", messages, counted: tokens ?? undefined };
}

function resultOf({ id, tool }: Call, { ok, text }: Outcome): ToolResultPart {
  const output = { type: ok ? "text" : "error-text", value: text } as const;
  return { type: "tool-result", toolCallId: id, toolName: tool, output };
}
