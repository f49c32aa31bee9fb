import type { Socket } from "node:net";
import { Refusal } from "../../shared/errors.ts";
import { frame } from "../../shared/framing.ts";
import { KB, limits } from "../../shared/limits.ts";
import type { Queue } from "../queue/queue.ts";
import type { Store } from "../store/store.ts";
import type { Caller } from "./handler.ts";

const TASKS_A_WRITE = 100;
/** Node holds three times the length of a text until its watcher has read it. */
const WRITE_LENGTH = 16 * KB;

/**
 * Sends what `read` returns until it returns nothing, and again after each call of the returned function. Nothing is
 * read while a write is unfinished, so a watcher that stops reading costs one page of memory and slows nobody.
 */
function feed({ socket, answered }: Caller, read: () => string): () => void {
  let busy = true;
  const send = () => {
    if (socket.writableNeedDrain) {
      // Another watch of this connection has filled it.
      busy = true;
      socket.once("drain", send);
      return;
    }
    const text = socket.writable ? read() : "";
    busy = text !== "";
    if (busy) socket.write(text, () => setImmediate(send));
  };
  answered.then(send);
  return () => busy || send();
}

/** Watchers read from the store, so what is live and what is stored reach them by one path, with no seam. */
export class Watchers {
  readonly #ofTask = new Map<number, Set<() => void>>();
  readonly #ofQueue = new Set<(ids: number[]) => void>();
  readonly #store: Store;
  readonly #queue: Queue;

  constructor(store: Store, queue: Queue) {
    this.#store = store;
    this.#queue = queue;
    store.on("transcript", (id) => {
      for (const wake of this.#ofTask.get(id) ?? []) wake();
    });
    store.on("task", (id) => this.#changed(() => [id]));
    store.on("conditions", () => this.#changed(() => store.tasks.ids(["queued"])));
  }

  followTask(caller: Caller, id: number, after: number): void {
    admit(caller);
    let cursor = after;
    const wake = feed(caller, () => {
      const page = this.#store.events.page(id, cursor, WRITE_LENGTH);
      cursor += page.length;
      return page.map((json) => `{"jsonrpc":"2.0","method":"task.event","params":${json}}\n`).join("");
    });
    const watchers = this.#ofTask.getOrInsert(id, new Set()).add(wake);
    whenGone(caller, () => {
      watchers.delete(wake);
      if (watchers.size === 0) this.#ofTask.delete(id);
    });
  }

  followQueue(caller: Caller, only?: ReadonlySet<number>): void {
    admit(caller);
    const changed = new Set<number>();
    const wake = feed(caller, () => {
      const tasks = [];
      for (const id of changed) {
        changed.delete(id);
        const task = this.#store.tasks.find(id);
        if (task && tasks.push(task) === TASKS_A_WRITE) break;
      }
      const events = tasks.length > 0 ? this.#queue.describeAll(tasks).map((task) => ({ type: "task", task })) : [];
      return events.map((params) => frame({ jsonrpc: "2.0", method: "queue.event", params })).join("");
    });
    const watcher = (ids: number[]) => {
      for (const id of ids) if (!only || only.has(id)) changed.add(id);
      // After the runner has had its look, or a task about to start would be shown with no reason to wait.
      setImmediate(wake);
    };
    this.#ofQueue.add(watcher);
    whenGone(caller, () => this.#ofQueue.delete(watcher));
  }

  /** Sends the newest value of something, as `method`, each time that `subscribe` reports one. */
  followLatest<Value>(caller: Caller, method: string, subscribe: (send: (value: Value) => void) => () => void): void {
    admit(caller);
    let unsent: Value[] = [];
    const wake = feed(caller, () =>
      unsent
        .splice(0)
        .map((params) => frame({ jsonrpc: "2.0", method, params }))
        .join(""),
    );
    const unsubscribe = subscribe((value) => {
      unsent = [value];
      wake();
    });
    whenGone(caller, unsubscribe);
  }

  #changed(read: () => number[]): void {
    const ids = this.#ofQueue.size > 0 ? read() : [];
    for (const watcher of this.#ofQueue) watcher(ids);
  }
}

const watches = new WeakMap<Socket, number>();

function admit({ socket }: Caller): void {
  const count = watches.get(socket) ?? 0;
  if (count >= limits.watches) {
    throw new Refusal(
      "limit",
      `A connection may have ${limits.watches} watches.`,
      "Follow many tasks with queue.watch.",
    );
  }
  watches.set(socket, count + 1);
}

function whenGone({ socket }: Caller, forget: () => void): void {
  if (socket.destroyed) forget();
  else socket.once("close", forget);
}
