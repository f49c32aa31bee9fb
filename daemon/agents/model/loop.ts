import { messageOf } from "../../../shared/errors.ts";
import type { Cause } from "../../../shared/task.ts";
import type { Request, TurnContext, TurnResult } from "../agent.ts";
import { requestContent } from "./attachments.ts";
import { outageOf, RequestFailed } from "./failure.ts";
import { fitter } from "./fit.ts";
import { Memory, note } from "./memory.ts";
import type { Provider } from "./provider.ts";
import { playRound, wordsOf } from "./round.ts";
import { systemPrompt } from "./system.ts";
import { toolsFor } from "./tools/index.ts";

const LAST_ROUND =
  "This turn has reached its limit of rounds, so call no tool in this reply. Sum up what is done, what is left, " +
  "and what you would do next.";
const TRUNCATED =
  "Your last reply was cut off by the limit on output tokens, and none of its tool calls ran. " +
  "Work in smaller pieces, such as several edits instead of one long write.";

/** One turn: rounds until the model answers without calling a tool. */
export async function runRounds(provider: Provider, turn: TurnContext): Promise<TurnResult> {
  const { max_rounds } = provider.config;
  const tools = toolsFor(turn.role);
  const system = await systemPrompt(turn);
  const memory = await Memory.load(turn.thread, () => {
    turn.emit({ type: "notice", text: "The stored thread could not be read, so a new one starts." });
  });
  const ask = fitter(provider, turn, memory);

  let message = "";
  const cut = (cause: Cause, detail: string): TurnResult => ({ outcome: "cut", cause, detail, message });
  try {
    await deliver(await turn.request(memory.entries.length > 0), memory, turn);
    for (let round = 1; ; round++) {
      const last = round === max_rounds;
      if (last) await memory.append([note(LAST_ROUND)]);
      const reply = await ask({ system, tools, wordsOnly: last });
      message = reply.text || message;

      if (last) {
        await memory.append(wordsOf(reply));
        return cut("limit", `The turn reached its limit of ${max_rounds} rounds.`);
      }
      if (reply.truncated) {
        await memory.append([...wordsOf(reply), note(TRUNCATED)]);
        return cut("limit", "The model's reply reached the limit on output tokens.");
      }
      await playRound(reply, tools, memory, turn);

      turn.signal.throwIfAborted();
      const feedback = await turn.lateFeedback();
      if (feedback) await deliver(feedback, memory, turn);
      else if (reply.calls.length === 0) return { outcome: "completed", message };
    }
  } catch (error) {
    if (!(error instanceof RequestFailed)) return cut("error", messageOf(error));
    const { kind, detail } = error.failure;
    const cause = kind === "overflow" || kind === "usage-limit" ? "limit" : "error";
    return { outcome: "cut", cause, detail, message, outage: outageOf(error.failure, Date.now()) };
  }
}

/** The request enters the thread in the write that marks its messages delivered, so they arrive exactly once. */
async function deliver(request: Request, memory: Memory, { site, signal }: TurnContext): Promise<void> {
  const kind = memory.entries.length === 0 || request.carries.length > 0 ? "pinned" : "request";
  const content = await requestContent(request, site, signal);
  await memory.append([{ kind, messages: [{ role: "user", content }] }], request.carries);
}
