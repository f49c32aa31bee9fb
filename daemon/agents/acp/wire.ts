import * as z from "zod";

// What xone reads of an agent's messages. The programs send more than the protocol has, and sometimes less, so a
// field that does not parse counts as absent.
const lenient = <Type extends z.ZodType>(type: Type) => type.optional().catch(undefined);
const listOf = <Type extends z.ZodType>(type: Type) =>
  z.array(lenient(type)).transform((items) => items.filter((item) => item !== undefined));

const Text = z.object({ type: z.literal("text"), text: z.string() });

const CallContent = z.discriminatedUnion("type", [
  z.object({ type: z.literal("content"), content: Text }),
  z.object({ type: z.literal("diff"), path: z.string(), oldText: z.string().nullish(), newText: z.string() }),
]);

/** A tool call, or what has changed about it. */
export const Call = z.object({
  toolCallId: z.string(),
  name: lenient(z.string()),
  title: lenient(z.string()),
  kind: lenient(z.string()),
  status: lenient(z.enum(["pending", "in_progress", "completed", "failed"])),
  content: lenient(listOf(CallContent)),
  locations: lenient(listOf(z.object({ path: z.string() }))),
  rawInput: lenient(z.record(z.string(), z.unknown())),
  rawOutput: lenient(z.string()),
  _meta: lenient(z.object({ terminal_output_delta: z.object({ data: z.string() }) })),
});
export type Call = z.infer<typeof Call>;

const Steps = listOf(z.object({ content: z.string(), status: z.string() }));

const update = <Name extends string, Shape extends z.ZodRawShape>(names: Name[], shape: Shape) =>
  z.object({ sessionUpdate: z.literal(names), ...shape });

export const Update = z.discriminatedUnion("sessionUpdate", [
  update(["agent_message_chunk", "agent_thought_chunk"], { content: Text, messageId: lenient(z.string()) }),
  update(["tool_call", "tool_call_update"], Call.shape),
  update(["plan"], { entries: Steps }),
  update(["usage_update"], { cost: lenient(z.object({ amount: z.number(), currency: z.literal("USD") })) }),
  update(["notice"], { title: z.string(), description: lenient(z.string()) }),
  update(["session_info_update"], { _meta: z.unknown().optional() }),
]);
export type Update = z.infer<typeof Update>;

export const Greeting = z.object({
  protocolVersion: z.number(),
  agentCapabilities: lenient(
    z.object({
      loadSession: lenient(z.boolean()),
      sessionCapabilities: lenient(z.object({ resume: lenient(z.object({})) })),
      promptCapabilities: lenient(z.object({ image: lenient(z.boolean()) })),
    }),
  ),
});
export type Capabilities = NonNullable<z.infer<typeof Greeting>["agentCapabilities"]>;

const Choice = z.object({ value: z.string(), name: z.string() });
const Choices = listOf(z.union([Choice, z.object({ options: listOf(Choice) })])).transform((items) =>
  items.flatMap((item) => ("options" in item ? item.options : item)),
);

/** What a session lets a client choose. `models` is the protocol's older way. */
export const Offer = z.object({
  configOptions: lenient(listOf(z.object({ id: z.string(), category: lenient(z.string()), options: Choices }))),
  modes: lenient(z.object({ availableModes: listOf(z.object({ id: z.string(), name: z.string() })) })),
  models: lenient(z.object({ availableModels: listOf(z.object({ modelId: z.string(), name: z.string() })) })),
});
export type Offer = z.infer<typeof Offer>;

export const NewSession = Offer.extend({ sessionId: z.string() });

const count = z.int().nonnegative();

const ReportedUsage = z.object({
  inputTokens: count,
  outputTokens: count,
  cachedReadTokens: count.catch(0),
  cachedWriteTokens: count.catch(0),
  thoughtTokens: count.catch(0),
  totalTokens: count.catch(0),
});
export type ReportedUsage = z.infer<typeof ReportedUsage>;

export const PromptEnd = z.object({ stopReason: z.string(), usage: lenient(ReportedUsage) });
export type PromptEnd = z.infer<typeof PromptEnd>;

/** The `data` of an error. Claude Code gives `resetsAt` in seconds, and Codex as a date. */
export const ErrorData = z.object({
  details: lenient(z.string()),
  errorKind: lenient(z.string()),
  resetsAt: lenient(z.string()),
  rateLimit: lenient(z.object({ resetsAt: z.number() })),
});
