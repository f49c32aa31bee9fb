import { setImmediate as nextTurnOfLoop } from "node:timers/promises";

const SLICE_MS = 4;

/** Await the returned function in a long loop of synchronous file calls, and the daemon keeps answering meanwhile. */
export function breather(): () => Promise<void> {
  let since = performance.now();
  return async () => {
    if (performance.now() - since < SLICE_MS) return;
    await nextTurnOfLoop();
    since = performance.now();
  };
}
