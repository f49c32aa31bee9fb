import type { TurnContext } from "../agent.ts";
import { withoutImages } from "./attachments.ts";
import { compact } from "./compact.ts";
import { RequestFailed } from "./failure.ts";
import type { Memory } from "./memory.ts";
import type { Provider } from "./provider.ts";
import { type Prompt, type Reply, requestReply } from "./reply.ts";

/** The share of the window at which the thread is compacted. The rest is room for the reply. */
const FULL = 0.8;
const MAX_OVERFLOWS = 3;
const BLAMES_IMAGE = /image|vision|multi-?modal/i;

/**
 * Returns the function that asks for a turn's next reply. It changes the thread when the model cannot take it as it is,
 * since a thread that is refused once would be refused in every later turn.
 */
export function fitter(provider: Provider, turn: TurnContext, memory: Memory) {
  let window = provider.contextWindow;

  async function shrink(): Promise<boolean> {
    // The provider has just shown that the window is smaller than this thread, whatever the config says.
    window = Math.min(window, memory.tokens);
    return compact(provider, turn, memory, window);
  }

  async function dropImages(why: string): Promise<boolean> {
    const entries = withoutImages(memory.entries);
    if (!entries) return false;
    await memory.replace(0, entries);
    // If the images were what overflowed, nothing has been learned about the window.
    window = provider.contextWindow;
    turn.emit({ type: "notice", text: `${why} Going on without the attached images.` });
    return true;
  }

  return async (prompt: Omit<Prompt, "messages">): Promise<Reply> => {
    if (memory.tokens > window * FULL) await compact(provider, turn, memory, window);
    for (let overflows = 0; ;) {
      try {
        return await requestReply(provider, turn, { ...prompt, messages: memory.messages });
      } catch (error) {
        if (!(error instanceof RequestFailed)) throw error;
        const { kind, detail } = error.failure;
        if (kind === "overflow" && ++overflows <= MAX_OVERFLOWS && (await shrink())) continue;
        if ((kind === "overflow" || BLAMES_IMAGE.test(detail)) && (await dropImages(detail))) continue;
        throw error;
      }
    }
  };
}
