import type { Socket } from "node:net";
import { frame, lineSplitter } from "../../shared/framing.ts";
import { limits, MB } from "../../shared/limits.ts";
import { type Dispatcher, overLimit } from "./dispatch.ts";

/** Requests of one connection that are worked on at once. Further ones wait in the kernel's buffer. */
const AT_ONCE = 32;

const TOO_LONG = overLimit(`A message may hold ${limits.messageBytes / MB} MB.`, "Send long text as an attachment.");

/** Reads one client's lines and writes their answers. A client that takes no answers gets no more lines read. */
export class Connection {
  /** The bytes of a message whose end has not come. */
  unfinished = 0;
  readonly #lines: string[] = [];
  #working = 0;
  #ended = false;
  #closed = false;
  readonly socket: Socket;
  readonly #dispatcher: Dispatcher;
  readonly #readOnly: boolean;

  constructor(socket: Socket, dispatcher: Dispatcher, readOnly: boolean) {
    this.socket = socket;
    this.#dispatcher = dispatcher;
    this.#readOnly = readOnly;
    const limit = { bytes: limits.messageBytes, onExceeded: () => this.#send(TOO_LONG) };
    const split = lineSplitter((line) => this.#lines.push(line), limit);
    socket
      .setMaxListeners(0)
      .on("data", (chunk: Buffer) => {
        this.unfinished = split(chunk);
        this.#advance();
      })
      .on("drain", () => this.#advance())
      .on("end", () => {
        // A script may close its side, even without a last newline, and still expect the answers.
        this.unfinished = split(Buffer.from("\n"));
        this.#ended = true;
        this.#advance();
      });
  }

  stopReading(): void {
    this.#closed = true;
  }

  #advance(): void {
    const { socket } = this;
    const ready = () => this.#working < AT_ONCE && !socket.writableNeedDrain && !this.#closed;
    while (ready()) {
      const line = this.#lines.shift();
      if (line === undefined) break;
      this.#answer(line);
    }
    if (this.#lines.length > 0) socket.pause();
    else if (!this.#ended) socket.resume();
    else if (this.#working === 0) socket.end();
  }

  #answer(line: string): void {
    const { promise: answered, resolve: done } = Promise.withResolvers<void>();
    this.#working++;
    this.#dispatcher
      .answer(line, { socket: this.socket, readOnly: this.#readOnly, answered })
      .then((answer) => answer !== null && this.#send(answer))
      .catch((error) => this.socket.destroy(error))
      .finally(() => {
        done();
        // Other clients get their turn between one client's requests.
        setImmediate(() => {
          this.#working--;
          this.#advance();
        });
      });
  }

  #send(message: unknown): void {
    if (this.socket.writable) this.socket.write(frame(message));
  }
}
