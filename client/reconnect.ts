import { Refusal } from "../shared/errors.ts";
import { type Connection, Disconnected } from "./channel.ts";

const PROBE_MS = 100;

/** Where a watcher connects, and what it does when the daemon goes away. */
export interface Link {
  connection: Connection;
  /** Null if no daemon listens. */
  reopen(): Promise<Connection | null>;
  patienceMs: number;
  onLost(): void;
}

/**
 * Yields what `watch` yields, on one connection after another, until the caller stops.
 * It never starts a daemon: a watcher must not undo a shutdown.
 */
export async function* acrossRestarts<Item>(
  link: Link,
  watch: (connection: Connection) => AsyncIterable<Item>,
): AsyncGenerator<Item> {
  for (let connection = link.connection; ; connection = await reconnect(link)) {
    try {
      yield* watch(connection);
    } catch (error) {
      if (!(error instanceof Disconnected)) throw error;
    } finally {
      connection.close();
    }
  }
}

async function reconnect({ reopen, patienceMs, onLost }: Link): Promise<Connection> {
  const deadline = performance.now() + patienceMs;
  for (let probes = 0; performance.now() < deadline; probes++) {
    await new Promise((resolve) => setTimeout(resolve, PROBE_MS));
    const connection = await reopen();
    // A forwarded socket takes a connection even when no daemon is behind it.
    if (connection && (await connection.call("daemon.status", {}).catch(connection.close))) return connection;
    // A watcher that was dropped for lagging gets back in at once, and nobody needs to know.
    if (probes === 0) onLost();
  }
  const cause = `The daemon went away and did not come back within ${patienceMs / 1000} s.`;
  throw new Refusal("no-daemon", cause, "Run this command again. Unfinished tasks go on when the daemon starts.");
}
