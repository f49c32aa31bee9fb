import { setMaxListeners } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { messageOf } from "../../shared/errors.ts";
import { writeAtomic } from "../files/atomic.ts";
import { whyWaiting } from "../queue/scheduler.ts";
import type { Parts } from "../runner/parts.ts";
import { Pending, type PendingTask } from "../store/pending.ts";
import { newsIn, type Scene } from "./news.ts";
import { type Notice, noticeOf } from "./notice.ts";
import { commandsFor, send } from "./send.ts";

/** Changes that come together are looked at together. */
const SETTLE_MS = 500;
/** How long a shutdown waits for notices that are on their way. */
const LAST_MS = 1000;

/** Of the parked tasks, only the newest this many are followed. */
const FOLLOWED = 200;

/** What outlasts a restart. Tasks that parked up to `floor` are no news, even once those after them are dealt with. */
interface Memory {
  told: Set<string>;
  floor: string;
}

/** Tells the person when a task needs them, a hold begins or the queue empties. */
export class Notices {
  readonly #file: string;
  readonly #closing = new AbortController();
  readonly #sending = new Set<Promise<void>>();
  #memory: Memory;
  #worked = false;
  #open = false;
  #timer: NodeJS.Timeout | undefined;
  #looking = Promise.resolve();
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#file = join(parts.paths.state, "notices.json");
    this.#memory = recall(this.#file);
    setMaxListeners(0, this.#closing.signal);
  }

  start(): void {
    this.#open = true;
    this.#parts.store.on("task", this.#changed).on("conditions", this.#changed);
    this.#changed();
  }

  /** What has not been looked at yet is told by the next daemon. */
  async close(): Promise<void> {
    this.#open = false;
    clearTimeout(this.#timer);
    await this.#looking;
    await Promise.race([Promise.all(this.#sending), delay(LAST_MS)]);
    this.#closing.abort(new Error("The daemon shut down"));
    await Promise.all(this.#sending);
  }

  readonly #changed = (): void => {
    if (!this.#open) return;
    this.#worked ||= this.#parts.store.tasks.counts().running > 0;
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.#looking = this.#looking
        .then(() => this.#look())
        .catch((error) => this.#parts.log.error({ err: error }, "cannot look for notices"));
    }, SETTLE_MS);
  };

  async #look(): Promise<void> {
    const before = this.#memory;
    const pending = new Pending(this.#parts.store);
    const parked = pending.parked(before.floor, FOLLOWED);
    const { news, told } = newsIn(this.#scene([...parked, ...pending.waiting()]), before.told, Date.now());
    const floor = (parked.length === FOLLOWED && parked[0]?.changedAt) || before.floor;
    const notices = news.map((each) => noticeOf(each, this.#parts));
    this.#memory = { told, floor };
    this.#worked = false;
    if (!isDeepStrictEqual(this.#memory, before)) {
      // Written first, so that no restart repeats a notice. A full disk must still be told of.
      await writeAtomic(this.#file, JSON.stringify({ told: [...told], floor })).catch(() => {});
    }
    for (const notice of notices) this.#send(notice);
  }

  #scene(pending: PendingTask[]): Scene {
    const { store, queue } = this.#parts;
    const holds = queue.holds();
    const released = store.holds.all();
    return { pending, holds, released, worked: this.#worked, idle: this.#isIdle() };
  }

  #isIdle(): boolean {
    const { store, queue } = this.#parts;
    const conditions = queue.conditions();
    if (store.tasks.counts().running > 0) return false;
    for (const { id, paused } of store.projects.withQueuedTasks()) {
      // What the person has paused is unfinished, and no news to them.
      if (paused || conditions.paused) return false;
      for (const task of store.tasks.candidates(id)) if (!whyWaiting(task, conditions)?.needsPerson) return false;
    }
    return true;
  }

  /** Nothing waits for a program, so one that hangs delays no task and no other notice. */
  #send(notice: Notice): void {
    const { config, log } = this.#parts;
    for (const command of commandsFor(notice, config.current)) {
      const sending = send(command, notice, config.current, this.#closing.signal)
        .catch((error) => log.warn({ program: command[0], cause: messageOf(error) }, "cannot send a notice"))
        .finally(() => this.#sending.delete(sending));
      this.#sending.add(sending);
    }
  }
}

/** Without the file, the worst is a notice too many. */
function recall(file: string): Memory {
  try {
    const { told, floor } = JSON.parse(readFileSync(file, "utf8"));
    return { told: new Set(told), floor: typeof floor === "string" ? floor : "" };
  } catch {
    return { told: new Set(), floor: "" };
  }
}
