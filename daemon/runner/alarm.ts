import type { Parts } from "./parts.ts";

/** Timers stand still while the machine sleeps, and these waits end by the wall clock. */
export const LOOK_MS = 60_000;

/** Tells the queue when a start time comes, working hours begin, or the cap on unreviewed tasks is met or left. */
export class Alarm {
  #timer: NodeJS.Timeout | undefined;
  #seen = JSON.stringify([null, null, null]);
  readonly #parts: Pick<Parts, "store" | "queue">;

  constructor(parts: Pick<Parts, "store" | "queue">) {
    this.#parts = parts;
  }

  /** Sets a timer only while a task waits for a time. */
  look(): void {
    const { store, queue } = this.#parts;
    clearTimeout(this.#timer);
    if (store.tasks.counts().queued === 0) return;
    const { now, offHours, reviewWait } = queue.conditions();
    const start = store.tasks.nextStartAfter(now);
    const seen = JSON.stringify([start, offHours, reviewWait]);
    if (seen !== this.#seen) queue.conditionsChanged();
    this.#seen = seen;
    const times = [start, offHours?.until].flatMap((time) => (time ? Date.parse(time) - Date.parse(now) : []));
    if (times.length > 0) this.#timer = setTimeout(() => this.look(), Math.min(...times, LOOK_MS));
  }

  close(): void {
    clearTimeout(this.#timer);
  }
}
