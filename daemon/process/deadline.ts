const TICK_MS = 1000;

/**
 * Calls `onExpiry` once `limitMs` have passed while the daemon was awake. It counts in ticks, and a tick that comes
 * very late counts as a short one: whether the system's clocks run during sleep differs between systems.
 */
export class Deadline {
  #awakeMs = 0;
  #countedAt = performance.now();
  #limitMs: number;
  #timer: NodeJS.Timeout | undefined;
  readonly #onExpiry: () => void;

  constructor(limitMs: number, onExpiry: () => void) {
    this.#limitMs = limitMs;
    this.#onExpiry = onExpiry;
    this.#schedule();
  }

  /** Starts counting from zero again. Cheap enough to call for every piece of a stream. */
  restart(limitMs: number): void {
    this.#awakeMs = 0;
    this.#countedAt = performance.now();
    this.#limitMs = limitMs;
  }

  /** Returns the time counted. */
  cancel(): number {
    clearTimeout(this.#timer);
    this.#count();
    return Math.round(this.#awakeMs);
  }

  #count(): void {
    const now = performance.now();
    this.#awakeMs += Math.min(now - this.#countedAt, TICK_MS * 1.5);
    this.#countedAt = now;
  }

  #schedule(): void {
    const tick = () => {
      this.#count();
      if (this.#awakeMs >= this.#limitMs) this.#onExpiry();
      else this.#schedule();
    };
    this.#timer = setTimeout(tick, Math.max(1, Math.min(TICK_MS, this.#limitMs - this.#awakeMs)));
  }
}

/** Runs `work` with a signal that aborts when `parent` does, or with `reason` once the limit has passed. */
export async function withDeadline<T>(
  { limitMs, reason, parent }: { limitMs: number; reason?: unknown; parent?: AbortSignal },
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const controller = new AbortController();
  const follow = () => controller.abort(parent?.reason);
  if (parent?.aborted) follow();
  parent?.addEventListener("abort", follow, { once: true });
  const deadline = new Deadline(limitMs, () => controller.abort(reason));
  try {
    return await work(controller.signal);
  } finally {
    deadline.cancel();
    parent?.removeEventListener("abort", follow);
  }
}
