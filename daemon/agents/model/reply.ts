import {
  type AssistantModelMessage,
  type LanguageModelUsage,
  type ModelMessage,
  streamText,
  ToolChoiceViolationError,
} from "ai";
import type { Usage } from "../../../shared/task.ts";
import type { TurnContext } from "../agent.ts";
import { RequestFailed } from "./failure.ts";
import type { Provider } from "./provider.ts";
import { withRetries } from "./retry.ts";
import type { Call, Tools } from "./tools/tool.ts";

export interface Prompt {
  system: string;
  messages: ModelMessage[];
  tools: Tools;
  /** The tools stay in the prompt, which keeps its prefix cached, but may not be called. */
  wordsOnly?: boolean;
  /** Keeps the reply out of the transcript. */
  quiet?: boolean;
}

export interface Reply {
  /** As the provider wants it back, with its reasoning and signatures. */
  parts: Exclude<AssistantModelMessage["content"], string>;
  text: string;
  calls: Call[];
  /** The limit on output tokens ended it, so any of its calls may be half made. */
  truncated: boolean;
  /** The size of the prompt and the reply together, if the provider said. */
  tokens: number | null;
}

/** One round's request, streamed into the transcript. Resolves only with a reply that the provider saw to its end. */
export function requestReply(provider: Provider, turn: TurnContext, prompt: Prompt): Promise<Reply> {
  return withRetries(provider, turn, async () => {
    turn.signal.throwIfAborted();
    // A stream that is left half-read keeps its connection, and is billed, until it is aborted.
    const request = new AbortController();
    const abort = () => request.abort();
    turn.signal.addEventListener("abort", abort);
    try {
      return await readReply(openStream(provider, prompt, request.signal), turn, prompt);
    } finally {
      turn.signal.removeEventListener("abort", abort);
      abort();
    }
  });
}

function openStream({ model, config }: Provider, prompt: Prompt, abortSignal: AbortSignal) {
  const tools = [...prompt.tools].map(([name, { description, input }]) => {
    // Unless told otherwise, OpenAI makes every optional argument a required one.
    return [name, { description, inputSchema: input, ...(config.provider === "openai" && { strict: false }) }] as const;
  });
  return streamText({
    model,
    instructions: { role: "system", content: prompt.system, providerOptions: CACHE },
    // The library validates `prompt` but not what `prepareStep` returns. The thread was validated when it was loaded,
    // and doing it again would make each round slower than the last.
    prompt: "(replaced)",
    prepareStep: () => ({ messages: withBreakpoints(prompt.messages) }),
    tools: Object.fromEntries(tools),
    toolChoice: prompt.wordsOnly ? "none" : "auto",
    maxOutputTokens: config.max_output_tokens,
    // The thread must stand alone: what OpenAI stores expires, and some accounts may store nothing.
    providerOptions: { openai: { store: false } },
    maxRetries: 0,
    abortSignal,
    // Errors also arrive as parts of the stream. By default they would be printed, request and all.
    onError: () => {},
  });
}

/** Anthropic caches only up to a mark. The other providers cache any repeated prefix, and ignore this. */
const CACHE = { anthropic: { cacheControl: { type: "ephemeral" } } };

/** Marks the end of this request, to be cached, and the end of the one before, to be found in the cache. */
function withBreakpoints(messages: ModelMessage[]): ModelMessage[] {
  const ends = [messages.length - 1, messages.findLastIndex(({ role }) => role === "assistant") - 1];
  return messages.map((message, index) => (ends.includes(index) ? { ...message, providerOptions: CACHE } : message));
}

async function readReply(reply: ReturnType<typeof openStream>, turn: TurnContext, { quiet }: Prompt): Promise<Reply> {
  const calls: Call[] = [];
  let ending: string | undefined;
  for await (const part of reply.stream) {
    if (part.type === "error") {
      // Some servers call a tool though told not to. The library withholds the call, and the words are still good.
      if (!ToolChoiceViolationError.isInstance(part.error)) throw part.error;
      ending = part.error.finishReason;
    }
    if (part.type === "tool-call") calls.push({ id: part.toolCallId, tool: part.toolName, input: part.input });
    if (part.type === "text-delta" || part.type === "reasoning-delta") {
      if (quiet || part.text === "") turn.alive();
      else turn.emit({ type: part.type === "text-delta" ? "text" : "reasoning", text: part.text });
    }
    if (part.type === "tool-input-delta") turn.alive();
  }
  turn.signal.throwIfAborted();

  const usage = usageOf(await reply.usage);
  if (usage) turn.emit({ type: "usage", ...usage });
  ending ??= await reply.finishReason;
  if (ending === "content-filter") {
    throw new RequestFailed({
      kind: "fatal",
      status: null,
      detail: "The provider's content filter ended the reply.",
      waitMs: null,
    });
  }
  if (!["stop", "tool-calls", "length"].includes(ending)) {
    throw new Error(`the reply ended early (${(await reply.rawFinishReason) ?? "no reason given"})`);
  }
  const content = (await reply.responseMessages).find((message) => message.role === "assistant")?.content;
  return {
    // Anthropic refuses a thread that holds blank text.
    parts: Array.isArray(content) ? content.filter((part) => part.type !== "text" || part.text.trim() !== "") : [],
    text: (await reply.text).trim(),
    calls,
    truncated: ending === "length",
    tokens: usage?.input ? usage.input + usage.output : null,
  };
}

function usageOf({ inputTokens = 0, outputTokens = 0, inputTokenDetails }: LanguageModelUsage): Usage | null {
  if (inputTokens + outputTokens === 0) return null;
  const { cacheReadTokens = 0, cacheWriteTokens = 0 } = inputTokenDetails;
  return { input: inputTokens, output: outputTokens, cacheRead: cacheReadTokens, cacheWrite: cacheWriteTokens };
}
