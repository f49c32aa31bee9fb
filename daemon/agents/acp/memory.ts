import * as z from "zod";
import type { Thread } from "../agent.ts";

const Entry = z.object({
  sessionId: z.string(),
  /** The folder in which the agent would go on; null if that is not known. */
  cwd: z.string().nullable(),
  /** The agent may not have heard yet that the folder has changed. */
  moved: z.boolean().optional(),
  /** The agent has acted on the brief. Until then its session may be empty, even if it can be resumed. */
  briefed: z.boolean(),
  /** The session's cost as last reported. Agents report a running total, which outlasts their process. */
  usd: z.number(),
});
export type Entry = z.infer<typeof Entry>;

/** What xone keeps of a thread that the agent keeps itself. */
export class Memory {
  #writes = Promise.resolve();
  readonly #thread: Thread;
  entry: Entry | null;

  private constructor(thread: Thread, entry: Entry | null) {
    this.#thread = thread;
    this.entry = entry;
  }

  static async load(thread: Thread): Promise<Memory> {
    return new Memory(thread, Entry.safeParse((await thread.read())[0]).data ?? null);
  }

  /** Writes are made in order, and one that fails makes every later one reject, so only the last need be awaited. */
  set(entry: Entry | null, delivered: number[] = []): Promise<void> {
    this.entry = entry;
    this.#writes = this.#writes.then(() => this.#thread.write(0, entry ? [entry] : [], delivered));
    this.#writes.catch(() => {});
    return this.#writes;
  }

  amend(change: Partial<Entry>, delivered?: number[]): Promise<void> {
    return this.set(this.entry && { ...this.entry, ...change }, delivered);
  }

  saved(): Promise<void> {
    return this.#writes;
  }
}
