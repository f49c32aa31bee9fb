import { signal } from "@preact/signals";
import { type Connection, connectionOver } from "../../../channel.ts";
import type { Link } from "../../../reconnect.ts";
import { PROTOCOL } from "../../session.ts";
import { LockedOut, readSession, token } from "./bridge.ts";

const RETRY_MS = 400;

export type Missing = "daemon" | "bridge" | "login";

/** What is missing between the page and the daemon, if anything is. */
export const outage = signal<Missing | null>(null);

/** Resolves once the WebSocket has opened or failed. A call on one that failed finds it `Disconnected`. */
async function dial(until?: AbortSignal): Promise<Connection> {
  const socket = new WebSocket(`ws://${location.host}/rpc`, [PROTOCOL, token() || "none"]);
  const event = (name: string) => new Promise<void>((resolve) => socket.addEventListener(name, () => resolve()));
  const close = () => socket.close();
  const closed = event("close").then(() => until?.removeEventListener("abort", close));
  until?.addEventListener("abort", close);
  await Promise.race([event("open"), closed]);
  return connectionOver({
    isOpen: () => socket.readyState === WebSocket.OPEN,
    send: (message) => socket.send(message),
    onMessage: (receive) =>
      socket.addEventListener("message", ({ data }) => {
        for (const line of data.split("\n")) receive(line);
      }),
    closed,
    close,
  });
}

/** A link that waits for the daemon however long it takes. Once `until` aborts, its watcher ends with that reason. */
export async function openLink(until?: AbortSignal): Promise<Link> {
  async function reopen() {
    if (outage.value) await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    until?.throwIfAborted();
    // A browser does not say why a WebSocket failed.
    const missing = await readSession().then(
      () => null,
      (error) => (error instanceof LockedOut ? "login" : "bridge"),
    );
    until?.throwIfAborted();
    if (!until && (missing || outage.value)) outage.value = missing ?? "daemon";
    return missing ? null : dial(until);
  }
  // The queue's link, which never ends, is the one that tells of a missing daemon and of its return.
  const onLost = () => {
    if (!until) outage.value ??= "daemon";
  };
  return { connection: await dial(until), reopen, patienceMs: Infinity, onLost };
}
