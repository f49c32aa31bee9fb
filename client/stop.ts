import { setTimeout as delay } from "node:timers/promises";
import { Refusal } from "../shared/errors.ts";
import type { Result } from "../shared/methods.ts";
import type { Connection } from "./connection.ts";

/** Twice what the daemon promises. */
const EXIT_MS = 60_000;

/** Resolves once the daemon's work is committed and its lock is free. */
export async function stopDaemon(daemon: Connection): Promise<Result<"daemon.shutdown">> {
  try {
    const result = await daemon.call("daemon.shutdown", {});
    const late = await Promise.race([daemon.closed, delay(EXIT_MS, true, { ref: false })]);
    if (!late) return result;
    throw new Refusal("internal", `The daemon has not exited after ${EXIT_MS / 1000} s.`, `kill -9 ${result.pid}`);
  } finally {
    daemon.close();
  }
}
