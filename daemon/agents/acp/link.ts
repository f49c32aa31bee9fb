import { PassThrough } from "node:stream";
import { stripVTControlCharacters } from "node:util";
import {
  type AnyMessage,
  type ClientConnection,
  client,
  type RequestPermissionRequest,
  type RequestPermissionResponse,
} from "@agentclientprotocol/sdk";
import * as z from "zod";
import { codeOf, messageOf } from "../../../shared/errors.ts";
import { frame, lineSplitter } from "../../../shared/framing.ts";
import { KB, MB } from "../../../shared/limits.ts";
import { type ChildSpec, describeExit, runChild } from "../../process/child.ts";
import type { OwnFiles, Site } from "../../process/site.ts";
import { Tail } from "../../process/tail.ts";
import { lastComplaint } from "../command.ts";
import { Update } from "./wire.ts";

const MESSAGE_BYTES = 32 * MB;
const LOG_LINE_BYTES = 16 * KB;
/** How long a program gets to save its thread and exit, once its input has ended. */
const EXIT_MS = 2000;

const id = z.union([z.string(), z.number()]);
const jsonrpc = z.literal("2.0");
const Notification = z.object({ method: z.literal("session/update"), params: z.object({ update: Update }) });
const Exchange = z.union([
  z.object({ jsonrpc, id, method: z.string(), params: z.unknown().optional() }),
  z.object({ jsonrpc, id, error: z.object({ code: z.int(), message: z.string(), data: z.unknown().optional() }) }),
  z.object({ jsonrpc, id, result: z.unknown() }),
]);

export interface Listener {
  onUpdate(update: Update): void;
  onPermission(request: RequestPermissionRequest): RequestPermissionResponse;
  /** A line of stderr. */
  onLog(line: string): void;
  /** The end of stderr, from a program that exited unasked. */
  onDeath(lastWords: string): void;
}

/** Rejects every request that a program can no longer answer. */
export class ProgramGone extends Error {}

/** An agent's program, and the connection to it over its stdin and stdout. */
export class Link {
  readonly #stdin = new PassThrough();
  readonly #end = new AbortController();
  /** Stderr, and whatever on stdout is not JSON. */
  readonly #noise = new Tail(4 * KB);
  readonly #connection: ClientConnection;
  readonly #gone: Promise<void>;
  #closing = false;
  #incoming?: ReadableStreamDefaultController<AnyMessage>;
  readonly #listener: Listener;

  constructor(site: Site, spec: Pick<ChildSpec, "command" | "env"> & { own: OwnFiles }, listener: Listener) {
    this.#listener = listener;
    this.#connection = client({ name: "xone" })
      .onRequest("session/request_permission", ({ params }) => listener.onPermission(params))
      .connect({
        readable: new ReadableStream({
          start: (controller) => {
            this.#incoming = controller;
          },
        }),
        writable: new WritableStream({ write: (message) => this.#send(message) }),
      });
    const read = {
      stdout: lineSplitter((line) => this.#receive(line), {
        bytes: MESSAGE_BYTES,
        onExceeded: () => this.#fail(`sent a line of more than ${MESSAGE_BYTES / MB} MB`),
      }),
      stderr: lineSplitter(listener.onLog, { bytes: LOG_LINE_BYTES, onExceeded() {} }),
    };
    const onOutput = (text: string, stream: keyof typeof read) => {
      if (stream === "stderr") this.#noise.add(text);
      read[stream](Buffer.from(text));
    };
    this.#gone = runChild(site, { ...spec, stdin: this.#stdin, signal: this.#end.signal, onOutput }).then(
      (exit) => {
        const lastWords = stripVTControlCharacters(this.#noise.text);
        if (lastWords && !this.#closing) listener.onDeath(lastWords);
        const complaint = lastComplaint(lastWords);
        this.#fail(`${describeExit(exit)}${complaint ? `: ${complaint}` : ""}`);
      },
      (error) => this.#fail(`cannot start: ${codeOf(error) ?? messageOf(error)}`),
    );
  }

  get agent() {
    return this.#connection.agent;
  }

  /** Ends the program, gently at first. Resolves once it and all that it started are gone. */
  async close(): Promise<void> {
    this.#closing = true;
    this.#stdin.end();
    const timer = setTimeout(() => this.#end.abort(), EXIT_MS);
    await this.#gone;
    clearTimeout(timer);
  }

  #send(message: AnyMessage): void {
    if (this.#stdin.writableLength > MESSAGE_BYTES) this.#fail("does not read its input");
    else if (this.#stdin.writable) this.#stdin.write(frame(message));
  }

  /**
   * Updates are handled here, in the order in which they were sent: an answer cannot overtake them, and the library,
   * which logs every message that it cannot parse, never sees one.
   */
  #receive(line: string): void {
    if (this.#end.signal.aborted) return;
    const json = parseJson(line);
    if (json === undefined) this.#noise.add(`${line}\n`);
    const update = Notification.safeParse(json).data?.params.update;
    const message = update ? undefined : Exchange.safeParse(json).data;
    if (update) this.#listener.onUpdate(update);
    if (message) this.#incoming?.enqueue(message);
  }

  /** `what` completes "The agent's program …". The first cause is kept. */
  #fail(what: string): void {
    this.#connection.close(new ProgramGone(`The agent's program ${what}`));
    this.#end.abort();
  }
}

function parseJson(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}
