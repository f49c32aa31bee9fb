import type { ContentBlock } from "@agentclientprotocol/sdk";
import type { Request, TurnContext, TurnResult } from "../agent.ts";
import { chooseMode, chooseModel } from "./choices.ts";
import { CANCELLED, type Failure, failureOf, meansLostThread, TurnFailed } from "./failure.ts";
import { Link } from "./link.ts";
import type { Memory } from "./memory.ts";
import { wordOfMove } from "./move.ts";
import type { Dialect, Preparation } from "./presets/preset.ts";
import { promptOf } from "./prompt.ts";
import { Reply } from "./reply.ts";
import { forget, greet, type Opening, openSession, THREAD_GONE } from "./session.ts";
import { PromptEnd } from "./wire.ts";

/** How long an agent gets to wind up a prompt that was cancelled. */
const CANCEL_MS = 3000;
const REFUSALS = 5;

export interface Launch extends Preparation {
  command: string[];
  dialect: Dialect;
  model: string | undefined;
}

/** One turn: a run of the agent's program, with a prompt for the request and one for each piece of late feedback. */
export class Conversation {
  readonly #link: Link;
  #sessionId = "";
  /** Null between prompts. What an agent sends then, such as the history of a session that it loads, is dropped. */
  #reply: Reply | null = null;
  #message = "";
  /** Why xone ended the turn itself. */
  #interruption: Failure | null = null;
  #cancelTimer: NodeJS.Timeout | undefined;
  readonly #launch: Launch;
  readonly #memory: Memory;
  readonly #turn: TurnContext;

  constructor(launch: Launch, memory: Memory, turn: TurnContext) {
    this.#launch = launch;
    this.#memory = memory;
    this.#turn = turn;
    const { command, env, own } = launch;
    this.#link = new Link(
      turn.site,
      { command, env, own },
      {
        onUpdate: (update) => this.#reply?.onUpdate(update),
        onLog: (line) => this.#reply?.onLog(line),
        onDeath: (text) => turn.emit({ type: "output", stream: "stderr", text }),
        onPermission: (request) =>
          this.#reply && !this.#interruption
            ? this.#reply.onPermission(request)
            : { outcome: { outcome: "cancelled" } },
      },
    );
  }

  /** Resolves once the program is gone. */
  async run(): Promise<TurnResult> {
    const onAbort = () => this.#interrupt({ cause: "stop", detail: "The turn was ended" });
    this.#turn.signal.addEventListener("abort", onAbort);
    const failure = await this.#talk().then(() => null, failureOf);
    this.#turn.signal.removeEventListener("abort", onAbort);
    clearTimeout(this.#cancelTimer);
    await this.#link.close();
    await this.#memory.saved();
    const message = this.#message;
    return failure
      ? { outcome: "cut", ...(this.#interruption ?? failure), message }
      : { outcome: "completed", message };
  }

  async #talk(): Promise<void> {
    const [launch, memory, turn] = [this.#launch, this.#memory, this.#turn];
    const { agent } = this.#link;
    const opening = { ...launch, agent, memory, turn, capabilities: await greet(agent) };
    const resuming = memory.entry !== null;
    await this.#converse(opening).catch(async (error) => {
      if (!resuming || !meansLostThread(failureOf(error))) throw error;
      await forget(THREAD_GONE, opening);
      await this.#converse(opening);
    });
  }

  async #converse(opening: Opening): Promise<void> {
    const [launch, memory, turn] = [this.#launch, this.#memory, this.#turn];
    const session = await openSession(opening);
    this.#sessionId = session.sessionId;
    if (launch.model) await chooseModel(opening.agent, session, launch.model);
    await chooseMode(opening.agent, session, launch.modes);

    const remembers = memory.entry?.briefed ?? false;
    const first = await turn.request(remembers);
    const preface = remembers ? memory.entry?.moved && wordOfMove(turn) : turn.instructions;
    let request: Request | null = preface ? { ...first, text: `${preface}\n\n${first.text}` } : first;
    for (; request; request = await turn.lateFeedback()) {
      await turn.thread.markSent(request.carries);
      await this.#prompt(await promptOf(request, opening.capabilities, launch.dialect));
      await memory.amend({ briefed: true, moved: false }, request.carries);
    }
  }

  /** Rejects unless the agent completed it. */
  async #prompt(prompt: ContentBlock[], refusals = 0): Promise<void> {
    const [launch, memory, turn] = [this.#launch, this.#memory, this.#turn];
    if (this.#interruption) throw new TurnFailed(this.#interruption);
    const reply = new Reply(turn, launch.dialect, memory, (failure) => this.#interrupt(failure));
    this.#reply = reply;
    const ending = await this.#link.agent.request("session/prompt", { sessionId: this.#sessionId, prompt }).then(
      (answer) => reply.conclude(PromptEnd.safeParse(answer).data ?? { stopReason: "unknown" }),
      (error) => reply.explain(error),
    );
    const failure = this.#interruption ?? ending;
    this.#reply = null;
    this.#message = reply.message || this.#message;
    await reply.close();

    // Codex takes a refused edit as the end of the prompt, and waits to hear what to do instead.
    if (failure === CANCELLED && reply.refusal && refusals < REFUSALS) {
      return this.#prompt([{ type: "text", text: `${reply.refusal} Go on without it.` }], refusals + 1);
    }
    if (!failure) return;
    // In an outage, what the agent says is the error.
    if (reply.message && !failure.outage) await memory.amend({ briefed: true });
    throw new TurnFailed(failure);
  }

  /** Cancelling first lets the agent leave a thread that it can resume. */
  #interrupt(failure: Failure): void {
    if (this.#interruption) return;
    this.#interruption = failure;
    if (this.#reply) this.#link.agent.notify("session/cancel", { sessionId: this.#sessionId }).catch(() => {});
    this.#cancelTimer = setTimeout(() => this.#link.close(), this.#reply ? CANCEL_MS : 0);
  }
}
