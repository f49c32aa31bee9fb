import type { Socket } from "node:net";
import type { Queue } from "../queue/queue.ts";

/** A person who has walked away from a question must not cost the night. */
const PATIENCE_MS = 15 * 60_000;

const timers = new WeakMap<Socket, NodeJS.Timeout>();

/** While it lasts, no task starts. Unlike a pause it is stored nowhere, and so cannot be left on. */
export class Standstill {
  #lingers = false;
  readonly #queue: Queue;

  constructor(queue: Queue) {
    this.#queue = queue;
    queue.standstills.add(this);
    queue.conditionsChanged();
  }

  /** The person at `socket` has answered, and so is still there. */
  static renew(socket: Socket): void {
    timers.get(socket)?.refresh();
  }

  /** Makes it last while the person at `socket` goes through the proposals. */
  lingerFor(socket: Socket): void {
    if (!socket.readable) return;
    this.#lingers = true;
    const timer = setTimeout(() => this.#end(), PATIENCE_MS).unref();
    timers.set(socket, timer);
    socket.once("close", () => {
      clearTimeout(timer);
      this.#end();
    });
  }

  endUnlessLingering(): void {
    if (!this.#lingers) this.#end();
  }

  #end(): void {
    if (this.#queue.standstills.delete(this)) this.#queue.conditionsChanged();
  }
}
