import type { Outage, TurnResult } from "../agents/agent.ts";
import { tryAgent } from "../agents/trial.ts";
import { LONGEST_PROBE_MS, strike } from "../queue/holds.ts";
import type { HoldRecord } from "../store/holds.ts";
import { LOOK_MS } from "./alarm.ts";
import type { Parts } from "./parts.ts";
import type { Report } from "./ports.ts";
import { scrub } from "./scrub.ts";

/** Begins a hold when a turn meets an outage, and ends it at the reset or when a probe succeeds. */
export class HoldKeeper {
  readonly #silentStalls = new Set<string>();
  readonly #probes = new Map<string, Promise<void>>();
  readonly #closing = new AbortController();
  #announced = new Set<string>();
  #timer: NodeJS.Timeout | undefined;
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Returns true if the task is the likelier cause: it failed at once, though a probe had just succeeded. */
  report(agent: string, { outcome, cause, detail, outage, silent }: Report): boolean {
    const { store, queue, config } = this.#parts;
    const before = store.holds.find(agent);
    // A command's silence says nothing about a provider.
    const stalled = cause === "stall" && silent && config.current.agents.get(agent)?.kind !== "command";
    const twice = stalled && this.#silentStalls.has(agent);
    if (stalled) this.#silentStalls.add(agent);
    else this.#silentStalls.delete(agent);

    if (outcome === "completed" && before?.dueAt === null) store.write(() => store.holds.delete(agent));
    const found: Outage | undefined = twice ? { code: "unavailable", until: null } : outage;
    // Tasks that run together meet the same outage.
    if (!found || (before && before.dueAt !== null)) return false;
    const why = twice ? "Two turns in a row stalled with no output" : (detail ?? "");
    store.write(() => store.holds.put(strike(agent, found, why, before, Date.now())));
    queue.conditionsChanged();
    return silent && found.code === "unavailable" && before?.code === "unavailable";
  }

  /** The person says that the cause is gone. */
  releaseAll(): void {
    const { store } = this.#parts;
    this.#silentStalls.clear();
    store.write(() => store.holds.all().map(({ agent }) => store.holds.delete(agent)));
  }

  /** A new key or address is worth a probe at once. */
  configChanged(): void {
    const { store } = this.#parts;
    const waiting = store.holds.all().filter(({ dueAt, until }) => dueAt !== null && until === null);
    for (const hold of waiting) this.#replace(hold, { ...hold, dueAt: Date.now() });
  }

  /** Does what is due, and sets a timer only while something is held. */
  look(): void {
    const { store, queue, log } = this.#parts;
    clearTimeout(this.#timer);
    if (this.#closing.signal.aborted) return;
    const holds = queue.holds();
    const keys = new Map(holds.map((hold) => [`${hold.agent} ${hold.code}`, hold]));
    for (const [key, { agent, code, message }] of keys)
      if (!this.#announced.has(key)) log.warn({ agent, code }, message);
    const ended = [...this.#announced].some((key) => !keys.has(key));
    this.#announced = new Set(keys.keys());
    if (ended) queue.conditionsChanged();

    const now = Date.now();
    const times = holds.flatMap(({ code, until }) => (code === "budget" && until ? Date.parse(until) : []));
    for (const hold of store.holds.all()) {
      if (hold.dueAt === null || this.#probes.has(hold.agent)) continue;
      // No probe is set further ahead than this, so the clock has been put back.
      const jumped = hold.until === null && hold.dueAt > now + LONGEST_PROBE_MS;
      if (hold.dueAt > now && !jumped) times.push(hold.dueAt);
      else if (hold.until !== null) this.#replace(hold, { ...hold, dueAt: null });
      // A probe costs tokens, so none is sent while no task waits for it.
      else if (holds.some(({ agent, tasks }) => agent === hold.agent && tasks > 0)) this.#probe(hold);
    }
    if (times.length > 0) this.#timer = setTimeout(() => this.look(), Math.min(Math.min(...times) - now, LOOK_MS));
  }

  async close(): Promise<void> {
    this.#closing.abort();
    clearTimeout(this.#timer);
    await Promise.all(this.#probes.values());
  }

  #probe(hold: HoldRecord): void {
    const { config, paths } = this.#parts;
    const { signal } = this.#closing;
    const settle = (result: TurnResult) => {
      this.#probes.delete(hold.agent);
      if (signal.aborted) return;
      // Any other failure is for the tasks to meet, and to park with.
      if (result.outcome === "completed" || !result.outage) this.#replace(hold, { ...hold, dueAt: null });
      else
        this.#replace(
          hold,
          strike(hold.agent, result.outage, scrub(result.detail, config.current, paths), hold, Date.now()),
        );
    };
    this.#probes.set(hold.agent, tryAgent(hold.agent, { config: config.current, paths }, { signal }).then(settle));
  }

  #replace(hold: HoldRecord, next: HoldRecord): void {
    const { store, queue, log } = this.#parts;
    try {
      if (store.holds.find(hold.agent)?.strikes === hold.strikes) store.write(() => store.holds.put(next));
      queue.conditionsChanged();
    } catch (error) {
      log.error({ agent: hold.agent, err: error }, "cannot write the hold");
    }
  }
}
