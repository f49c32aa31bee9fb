import type { RequestPermissionRequest, RequestPermissionResponse } from "@agentclientprotocol/sdk";
import { KB } from "../../../shared/limits.ts";
import { Tail } from "../../process/tail.ts";
import type { TurnContext } from "../agent.ts";
import { Calls } from "./calls.ts";
import { classify, type Failure, failureOf, failureOfStop, quoteOf } from "./failure.ts";
import type { Memory } from "./memory.ts";
import { answer, objectionTo } from "./permission.ts";
import type { Dialect } from "./presets/preset.ts";
import { Retries } from "./retries.ts";
import { costSince, usageOf } from "./usage.ts";
import { Call, type PromptEnd, type Update } from "./wire.ts";

const MESSAGE_LENGTH = 64 * KB;

const STEP_STATUS: Record<string, "in-progress" | "done"> = { in_progress: "in-progress", completed: "done" };

/** All that an agent does in answer to one prompt, on its way into the transcript. */
export class Reply {
  /** What was said of the latest request for permission, if it was refused. */
  refusal: string | null = null;
  readonly #calls: Calls;
  readonly #retries: Retries;
  #message = new Tail(MESSAGE_LENGTH);
  #messageId: string | undefined;
  /** Whether the agent's latest act was to speak. */
  #speaking = false;
  /** What the agent has said since it marked the prompt as failed; null if it has not. */
  #error: string | null = null;
  #checkpoint: Promise<void> = Promise.resolve();
  #checkpointDue = false;
  readonly #turn: TurnContext;
  readonly #dialect: Dialect;
  readonly #memory: Memory;

  constructor(turn: TurnContext, dialect: Dialect, memory: Memory, giveUp: (failure: Failure) => void) {
    this.#turn = turn;
    this.#dialect = dialect;
    this.#memory = memory;
    this.#calls = new Calls(turn.site, turn.emit, () => this.#takeCheckpoint());
    this.#retries = new Retries((text) => turn.emit({ type: "notice", text }), giveUp);
  }

  /** The last thing that the agent said. */
  get message(): string {
    return this.#message.text.trim();
  }

  onUpdate(update: Update): void {
    const { emit } = this.#turn;
    switch (update.sessionUpdate) {
      case "agent_message_chunk":
      case "agent_thought_chunk":
        this.#retries.clear();
        if (update.sessionUpdate === "agent_thought_chunk") emit({ type: "reasoning", text: update.content.text });
        else this.#hear(update.content.text, update.messageId);
        break;
      case "tool_call":
      case "tool_call_update":
        this.#act(update, update.sessionUpdate === "tool_call");
        break;
      case "plan":
        emit({
          type: "plan",
          steps: update.entries.map(({ content, status }) => ({
            text: content,
            status: STEP_STATUS[status] ?? "pending",
          })),
        });
        break;
      case "usage_update":
        if (update.cost) this.#charge(update.cost.amount);
        break;
      case "notice":
        emit({ type: "notice", text: `${quoteOf([update.title, update.description].filter(Boolean).join(": "))}.` });
        break;
      case "session_info_update":
        if (this.#dialect.marksFailure?.(update)) this.#error ??= "";
        this.#noteRetry(this.#dialect.retryInUpdate?.(update));
    }
  }

  onLog(line: string): void {
    this.#noteRetry(this.#dialect.retryInLog?.(line));
  }

  onPermission({ toolCall, options }: RequestPermissionRequest): RequestPermissionResponse {
    const call = this.#act(Call.parse(toolCall), false);
    const objection = objectionTo(call, this.#turn);
    this.refusal = objection && `Refused "${quoteOf(call.title ?? "")}": ${objection}.`;
    if (this.refusal) this.#turn.emit({ type: "notice", text: this.refusal });
    return answer(options, objection === null);
  }

  /** Takes the agent's answer to the prompt, and says why the turn is cut; null if it is not. */
  conclude({ stopReason, usage: reported }: PromptEnd): Failure | null {
    const usage = reported && (this.#dialect.usage ?? usageOf)(reported);
    if (usage && Object.values(usage).some((tokens) => tokens > 0)) this.#turn.emit({ type: "usage", ...usage });
    if (this.#error !== null) return classify({ message: this.#error || "It gave no reason" }, Date.now());
    if (stopReason === "end_turn" && this.#dialect.failsInSilence && !this.#speaking) {
      return { cause: "error", detail: "The model's reply was empty or broken" };
    }
    return failureOfStop(stopReason);
  }

  /** The same for an answer that is an error. Codex says what went wrong first, and then answers "Internal error". */
  explain(error: unknown): Failure {
    const failure = failureOf(error);
    return this.#error && !failure.outage ? classify({ message: this.#error }, Date.now()) : failure;
  }

  close(): Promise<void> {
    this.#retries.clear();
    this.#calls.abandon();
    return this.#checkpoint;
  }

  #hear(text: string, messageId: string | undefined): void {
    if (this.#error !== null) this.#error = (this.#error + text).slice(0, MESSAGE_LENGTH);
    const continues = this.#speaking && messageId === this.#messageId;
    if (!continues && !text.trim()) return;
    this.#turn.emit({ type: "text", text: this.#speaking && !continues ? `\n\n${text}` : text });
    if (!continues) this.#message = new Tail(MESSAGE_LENGTH);
    this.#message.add(text);
    this.#messageId = messageId;
    this.#speaking = true;
  }

  #act(news: Call, opening: boolean): Call {
    this.#turn.alive();
    if (opening) {
      this.#speaking = false;
      this.#retries.clear();
    }
    if (!this.#memory.entry?.briefed) void this.#memory.amend({ briefed: true });
    return this.#calls.update(news, opening);
  }

  #charge(total: number): void {
    const usd = costSince(this.#memory.entry?.usd ?? 0, total);
    if (usd <= 0) return;
    this.#turn.emit({ type: "cost", usd });
    void this.#memory.amend({ usd: total });
  }

  #noteRetry(error: string | undefined): void {
    if (error !== undefined) this.#retries.failed(error);
  }

  /** The agent does not wait for a checkpoint, so the calls that end during one share the next. */
  #takeCheckpoint(): void {
    if (this.#checkpointDue) return;
    this.#checkpointDue = true;
    this.#checkpoint = this.#checkpoint.then(() => {
      this.#checkpointDue = false;
      return this.#turn.checkpoint();
    });
  }
}
