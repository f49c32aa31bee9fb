import type { AgentEvent } from "../../shared/events.ts";
import type { Attachment, Cause } from "../../shared/task.ts";
import type { Site } from "../process/site.ts";

/** What every kind of agent is to the runner and to the gate. */
export interface Agent {
  /** Names the kind of thread that this agent can continue; null if it keeps none. */
  readonly threadFormat: string | null;
  /**
   * Resolves when the turn is over and every process of it is gone. Once `turn.signal` aborts, it ends soon, in
   * any way it likes: the caller knows the cause. A rejection counts as a cut with the cause `error`.
   */
  runTurn(turn: TurnContext): Promise<TurnResult>;
}

export interface TurnContext {
  /** A judge may only read. */
  role: "worker" | "judge";
  site: Site;
  /** Standing instructions, the same in every turn of a thread. They go before the first request. */
  instructions: string;
  /** What opens the turn. The agent says whether it still has the thread, since only it can know. */
  request(remembers: boolean): Promise<Request>;
  /** Feedback that arrived after `request`, for an agent that can take it in the middle of a turn. */
  lateFeedback(): Promise<Request | null>;
  thread: Thread;
  /** Adds to the transcript, and counts as a sign of life. */
  emit(event: AgentEvent): void;
  /** A sign of life with nothing to show, such as a piece of a tool call's arguments. A keep-alive is none. */
  alive(): void;
  /**
   * Saves the workspace as a point on the timeline, if it changed. Never rejects.
   * `still` promises that no child of the agent runs until it resolves.
   */
  checkpoint(how?: { still: boolean }): Promise<void>;
  signal: AbortSignal;
}

export interface Request {
  /** The whole text, the list of attachments included. */
  text: string;
  /** Attachments that this thread has not been given yet. */
  attachments: Attachment[];
  /** The stored messages that `text` carries. */
  carries: number[];
}

/** An agent's memory of one task. The entries are JSON whose shape is the agent's own. */
export interface Thread {
  read(): Promise<unknown[]>;
  /** In one durable write, replaces the entries from index `from` on and marks the messages `delivered`. */
  write(from: number, entries: unknown[], delivered?: number[]): Promise<void>;
  /** For an agent that cannot tell when a message arrives: if the turn is cut, these go again as possible repeats. */
  markSent(messages: number[]): Promise<void>;
}

/** A fault of the agent and not of the task, which every other task would meet too. */
export interface Outage {
  code: "usage-limit" | "login" | "unavailable";
  /** When the provider says that it ends, in milliseconds since the epoch; null if it did not say. */
  until: number | null;
}

/** `message` is the last thing that the agent said. */
export type TurnResult =
  | { outcome: "completed"; message: string }
  | { outcome: "cut"; cause: Cause; detail: string; message: string; outage?: Outage };
