import { setTimeout as delay } from "node:timers/promises";
import { formatDuration } from "../../config/duration.ts";
import type { TurnContext } from "../agent.ts";
import { classify, RequestFailed } from "./failure.ts";
import type { Provider } from "./provider.ts";

const LONGEST_BACKOFF_MS = 60_000;
const PULSE_MS = 250;

/** Tries `request` again while it fails for a passing reason. Rejects with `RequestFailed`, unless the turn aborts. */
export async function withRetries<T>(provider: Provider, turn: TurnContext, request: () => Promise<T>): Promise<T> {
  const { retries } = provider.config;
  for (let retry = 1; ; retry++) {
    try {
      return await request();
    } catch (error) {
      turn.signal.throwIfAborted();
      if (error instanceof RequestFailed) throw error;
      const failure = classify(error, Date.now(), provider.redact);
      if (failure.kind !== "passing" || retry > retries) throw new RequestFailed(failure);
      const waitMs = failure.waitMs ?? backoff(retry, Math.random());
      const text = `${failure.detail} Trying again in ${formatDuration(waitMs)} (${retry} of ${retries}).`;
      turn.emit({ type: "notice", text });
      // Waiting on purpose is no stall.
      const pulse = setInterval(() => turn.alive(), PULSE_MS);
      await delay(waitMs, undefined, { signal: turn.signal }).finally(() => clearInterval(pulse));
    }
  }
}

/** Up to 1, 3, 9, 27 and then 60 seconds. `chance`, from 0 to 1, keeps tasks that failed together apart. */
export function backoff(retry: number, chance: number): number {
  const ceiling = Math.min(1000 * 3 ** (retry - 1), LONGEST_BACKOFF_MS);
  return Math.round((ceiling * (1 - chance / 4)) / 100) * 100;
}
