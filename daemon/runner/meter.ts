import type { AgentEvent } from "../../shared/events.ts";
import type { Spend } from "../../shared/task.ts";
import { Deadline } from "../process/deadline.ts";
import type { Allowance } from "./ports.ts";

/** Time is charged this often, so that a crash loses little of it and turns that run together see each other's. */
const CHARGE_MS = 30_000;

/** Charges one turn's time, tokens and dollars as they are spent. */
export class Meter {
  /** Why a budget allows no more; null while it does. */
  overrun: string | null = null;
  /** Whether the agent has said or done anything. */
  heard = false;
  #priced = false;
  #closed = false;
  #clock: Deadline;
  readonly #allowance: Allowance;
  readonly #agent: string;
  readonly #cut: (why: string) => void;

  /** `cut` ends the turn. The round that spends the last tokens is paid for, so it is let finish. */
  constructor(allowance: Allowance, agent: string, cut: (why: string) => void = () => {}, timeLeftMs = CHARGE_MS) {
    this.#allowance = allowance;
    this.#agent = agent;
    this.#cut = cut;
    this.#clock = this.#wind(timeLeftMs);
  }

  see(event: AgentEvent): void {
    this.heard ||= event.type !== "notice";
    this.#priced ||= event.type === "cost";
    if (event.type !== "usage" && event.type !== "cost") return;
    if (this.overrun) this.#cut(this.overrun);
    void this.#charge(
      event.type === "cost"
        ? { usd: event.usd }
        : { tokens: Math.max(0, event.input - event.cacheRead) + event.output },
    );
  }

  close(): Promise<void> {
    this.#closed = true;
    return this.#charge({ ms: this.#clock.cancel(), usdIsPartial: this.heard && !this.#priced });
  }

  #wind(timeLeftMs: number): Deadline {
    return new Deadline(Math.min(timeLeftMs, CHARGE_MS), async () => {
      const ms = this.#clock.cancel();
      this.#clock = this.#wind(CHARGE_MS);
      await this.#charge({ ms });
      const left = await this.#allowance.timeLeft(this.#agent);
      if (this.#closed) return;
      if (this.overrun) this.#cut(this.overrun);
      else this.#clock.restart(Math.min(left, CHARGE_MS));
    });
  }

  async #charge(amount: Partial<Spend>): Promise<void> {
    // What cannot be counted must not be spent.
    this.overrun = await this.#allowance
      .charge(this.#agent, amount)
      .catch(() => "What the turn spends cannot be stored");
  }
}
