import { createJSONRPCErrorResponse, JSONRPCClient, JSONRPCErrorCode, type JSONRPCErrorException } from "json-rpc-2.0";
import { REFUSED, Refusal, type RefusalData } from "../shared/errors.ts";
import type { Notifications } from "../shared/events.ts";
import { limits, MB } from "../shared/limits.ts";
import type { MethodName, Params, Result } from "../shared/methods.ts";
import { Inbox } from "./inbox.ts";

const ANSWER_MS = 120_000;

export interface Connection {
  /** Rejects only with a `Refusal`. */
  call<Name extends MethodName>(name: Name, params: Params<Name>, timeoutMs?: number): Promise<Result<Name>>;
  /** Buffers from this moment and ends with the connection. Take it before the call that subscribes. */
  notifications<Name extends keyof Notifications>(name: Name): AsyncIterable<[Notifications[Name]]>;
  closed: Promise<void>;
  close(): void;
}

/** The connection closed before the answer came. */
export class Disconnected extends Refusal {
  constructor() {
    super("no-daemon", "The daemon went away before it answered.", "See whether the command took effect: xonectl ls");
  }
}

/** What carries messages to the daemon: its socket or, in a browser, a WebSocket. */
export interface Wire {
  isOpen(): boolean;
  send(message: string): void;
  onMessage(receive: (message: string) => void): void;
  closed: Promise<void>;
  close(): void;
}

export function connectionOver(wire: Wire): Connection {
  const inboxes: { name: string; inbox: Inbox<[never]> }[] = [];
  const client = new JSONRPCClient((request) => {
    const message = JSON.stringify(request);
    if (!wire.isOpen()) throw new Disconnected();
    if (fits(message)) return wire.send(message);
    const cause = `The request is larger than ${limits.messageBytes / MB} MB.`;
    client.receive(refuse(request.id, cause, { code: "limit", next: "Send long text as a file, with --attach." }));
  });
  wire.onMessage((text) => {
    const message = JSON.parse(text);
    if (!("method" in message)) return client.receive(message);
    for (const { name, inbox } of inboxes) if (name === message.method) inbox.put([message.params as never]);
  });
  const closed = wire.closed.then(() => {
    client.rejectAllPendingRequests("Closed");
    for (const { inbox } of inboxes) inbox.end();
  });

  return {
    async call(name, params, timeoutMs = ANSWER_MS) {
      const cause = `The daemon did not answer within ${timeoutMs / 1000} s.`;
      const next = "See whether xoned is suspended or busy: ps ax | grep xoned";
      const patient = client.timeout(timeoutMs, (id) => refuse(id, cause, { code: "no-daemon", next }));
      return patient.request(name, params).then(undefined, (error) => {
        throw toRefusal(error, name);
      });
    },
    notifications(name) {
      const inbox = new Inbox<[never]>();
      inboxes.push({ name, inbox });
      if (!wire.isOpen()) inbox.end();
      return inbox;
    },
    closed,
    close: wire.close,
  };
}

const fits = (message: string) => new TextEncoder().encode(message).length < limits.messageBytes;

function refuse(id: number | string | null, cause: string, data: RefusalData) {
  return createJSONRPCErrorResponse(id, REFUSED, cause, data);
}

function toRefusal({ code, message, data }: JSONRPCErrorException, method: string): Refusal {
  // The daemon's advice is for a caller that has the params' shape wrong. A typed one can only have a value wrong.
  if (code === JSONRPCErrorCode.InvalidParams) return new Refusal("invalid", message, "Correct it and try again.");
  if (data?.code && data.next) return new Refusal(data.code, message, data.next);
  // The library's code for a failure on this side of the socket.
  if (code === 0) return new Disconnected();
  if (code === JSONRPCErrorCode.MethodNotFound) {
    return new Refusal("invalid", `The running daemon has no ${method}.`, "It may be older: xonectl shutdown");
  }
  return new Refusal("internal", message, "Look for the cause in xoned.log, in the state folder.");
}
