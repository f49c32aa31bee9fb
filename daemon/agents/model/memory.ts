import { type ModelMessage, modelMessageSchema } from "ai";
import * as z from "zod";
import { breather } from "../../files/breather.ts";
import type { Thread } from "../agent.ts";

/**
 * A request, a note or a round. A round's calls and their results are one entry, and entries are stored and dropped
 * whole, so no crash and no compaction can part a call from its result.
 */
const Entry = z.object({
  messages: z.array(modelMessageSchema),
  /** `pinned` is a request that holds the brief, feedback or the gate's findings. No compaction drops it. */
  kind: z.enum(["pinned", "request", "note", "round"]),
  /** The size of the whole prompt up to this round's reply, as the provider counted it. */
  counted: z.number().optional(),
});
export type Entry = z.infer<typeof Entry>;

export const note = (text: string): Entry => ({ kind: "note", messages: [{ role: "user", content: text }] });

export const CHARS_PER_TOKEN = 3.5;
const IMAGE_TOKENS = 1600;

/** A provider that counts no tokens has the whole thread estimated in every round. */
const estimates = new WeakMap<ModelMessage, number>();

function estimateOf(message: ModelMessage): number {
  const sizeOf = (part: string | { type: string }) =>
    typeof part !== "string" && part.type === "file" ? IMAGE_TOKENS : JSON.stringify(part).length / CHARS_PER_TOKEN;
  const tokens = estimates.get(message) ?? [message.content].flat().reduce((sum, part) => sum + sizeOf(part), 0);
  estimates.set(message, tokens);
  return tokens;
}

export function estimateTokens(messages: ModelMessage[]): number {
  return Math.ceil(messages.reduce((sum, message) => sum + estimateOf(message), 0));
}

/** The thread during a turn. Each change is stored before it is used, and only what changed is written. */
export class Memory {
  readonly #thread: Thread;
  #entries: Entry[];

  private constructor(thread: Thread, entries: Entry[]) {
    this.#thread = thread;
    this.#entries = entries;
  }

  /** A thread that does not parse is given up: the memory is empty, and its first write replaces the thread. */
  static async load(thread: Thread, onUnreadable: () => void): Promise<Memory> {
    const breathe = breather();
    const entries: Entry[] = [];
    for (const stored of await thread.read()) {
      const { data } = Entry.safeParse(stored);
      if (!data) {
        onUnreadable();
        return new Memory(thread, []);
      }
      entries.push(data);
      await breathe();
    }
    return new Memory(thread, entries);
  }

  get entries(): readonly Entry[] {
    return this.#entries;
  }

  get messages(): ModelMessage[] {
    return this.#entries.flatMap((entry) => entry.messages);
  }

  /** The provider's last count, and an estimate of what came after it. */
  get tokens(): number {
    const index = this.#entries.findLastIndex((entry) => entry.counted !== undefined);
    const counted = this.#entries[index]?.counted;
    if (counted === undefined) return estimateTokens(this.messages);
    const [, ...sinceReply] = this.#entries.slice(index).flatMap((entry) => entry.messages);
    return counted + estimateTokens(sinceReply);
  }

  append(entries: Entry[], delivered?: number[]): Promise<void> {
    return this.replace(this.#entries.length, entries, delivered);
  }

  async replace(from: number, entries: Entry[], delivered?: number[]): Promise<void> {
    await this.#thread.write(from, entries, delivered);
    this.#entries.splice(from, this.#entries.length, ...entries);
  }
}
