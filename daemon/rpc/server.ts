import { once } from "node:events";
import { chmodSync, existsSync, type FSWatcher, rmSync, watch } from "node:fs";
import { createServer, type Server, type Socket } from "node:net";
import { setTimeout as delay } from "node:timers/promises";
import { frame } from "../../shared/framing.ts";
import { limits, MB } from "../../shared/limits.ts";
import { Connection } from "./connection.ts";
import { Dispatcher, overLimit } from "./dispatch.ts";
import type { Daemon } from "./handler.ts";

/** How long a client has to take the last that is sent to it. */
const LAST_WORDS_MS = 200;

const TOO_MANY = overLimit(`A socket serves ${limits.connections} connections at once.`, "Close some watchers.");
const TOO_MUCH = overLimit(
  `Unfinished messages may hold ${limits.unfinishedBytes / MB} MB in all, and this was the oldest.`,
  "End each message with a newline.",
);

/** The two sockets. Only the holder of the lock may make one. */
export class RpcServer {
  readonly #dispatcher: Dispatcher;
  readonly #listeners = new Map<string, Server>();
  /** Counted apart, so that watchers cannot keep a command out. */
  readonly #connections = { commanding: new Set<Connection>(), watching: new Set<Connection>() };
  /** Those in the middle of a message, the one that began it first at the front. */
  readonly #unfinished = new Set<Connection>();
  #folder: FSWatcher | undefined;
  readonly #daemon: Daemon;

  constructor(daemon: Daemon) {
    this.#daemon = daemon;
    this.#dispatcher = new Dispatcher(daemon);
  }

  /** `xone.sock` comes last, so whoever reaches it can reach both. A socket that is deleted is made again. */
  async listen(): Promise<void> {
    const { paths, log } = this.#daemon;
    const sockets = [paths.watchSocket, paths.socket];
    for (const path of sockets) await this.#listenAt(path);
    const complain = (error: unknown) => log.error({ err: error }, "cannot keep the sockets");
    const check = (change: string) => {
      if (change !== "rename") return;
      // Without its file, the lock keeps no second daemon out.
      if (!existsSync(paths.lock)) this.#daemon.shutDown();
      else for (const path of sockets) if (!existsSync(path)) this.#listenAt(path).catch(complain);
    };
    try {
      this.#folder = watch(paths.state, check).on("error", complain);
    } catch (error) {
      complain(error);
    }
  }

  /** Removes the sockets and reads no more requests. The connections stay open. */
  stopListening(): void {
    this.#folder?.close();
    for (const listener of this.#listeners.values()) listener.close();
    for (const connection of this.#all()) connection.stopReading();
  }

  async closeConnections(): Promise<void> {
    const flushed = this.#all().map(({ socket }) => new Promise<void>((resolve) => socket.end(resolve)));
    await Promise.race([Promise.all(flushed), delay(LAST_WORDS_MS)]);
  }

  #all(): Connection[] {
    return Object.values(this.#connections).flatMap((set) => [...set]);
  }

  async #listenAt(path: string): Promise<void> {
    this.#listeners.get(path)?.close();
    rmSync(path, { force: true });
    const readOnly = path === this.#daemon.paths.watchSocket;
    const listener = createServer({ allowHalfOpen: true }, (socket) => this.#serve(socket, readOnly));
    this.#listeners.set(path, listener);
    await once(listener.listen(path), "listening");
    chmodSync(path, 0o600);
    listener.on("error", (error) => this.#daemon.log.error({ err: error }, "cannot accept a connection"));
  }

  #serve(socket: Socket, readOnly: boolean): void {
    socket.on("error", (error) => this.#daemon.log.debug({ err: error }, "a connection failed"));
    const peers = this.#connections[readOnly ? "watching" : "commanding"];
    if (peers.size >= limits.connections) {
      turnAway(socket, TOO_MANY);
      return;
    }
    const connection = new Connection(socket, this.#dispatcher, readOnly);
    peers.add(connection);
    socket.on("data", () => this.#limitUnfinished(connection));
    socket.on("close", () => [peers, this.#unfinished].map((set) => set.delete(connection)));
  }

  #limitUnfinished(connection: Connection): void {
    if (connection.unfinished > 0) this.#unfinished.add(connection);
    else this.#unfinished.delete(connection);
    let bytes = [...this.#unfinished].reduce((sum, { unfinished }) => sum + unfinished, 0);
    for (const oldest of this.#unfinished) {
      if (bytes <= limits.unfinishedBytes) break;
      // Small ones are not what fills the memory.
      if (oldest.unfinished < limits.unfinishedBytes / (4 * limits.connections)) continue;
      bytes -= oldest.unfinished;
      this.#unfinished.delete(oldest);
      turnAway(oldest.socket, TOO_MUCH);
    }
  }
}

function turnAway(socket: Socket, answer: unknown): void {
  socket.removeAllListeners("data").removeAllListeners("end").resume().end(frame(answer));
  setTimeout(() => socket.destroy(), LAST_WORDS_MS);
}
