import { lstatSync, mkdirSync } from "node:fs";
import { basename, dirname } from "node:path";
import { type FSWatcher, watch } from "chokidar";
import type { Parts } from "../runner/parts.ts";
import { stampOf, takeDrop } from "./drop.ts";

/** A file is taken once it has not changed for this long. */
const QUIET_MS = 2000;
/** After a fault that is not the file's, such as a full disk. */
const RETRY_MS = 60_000;

/** Not the hidden and partial files that editors and downloads make on their way. */
const isTaskFile = (path: string) => /^[^.~#].*\.(md|markdown|txt)$/is.test(basename(path));

/** Watches `inbox/`. It lies in the state folder, which the sandbox hides. */
export class Inbox {
  #watcher: FSWatcher | undefined;
  readonly #timers = new Map<string, NodeJS.Timeout>();
  #lastInLine: Promise<void> = Promise.resolve();
  #closed = false;
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  start(): void {
    const { paths, log } = this.#parts;
    const complain = (error: unknown) => log.error({ err: error }, "cannot watch the inbox");
    try {
      mkdirSync(paths.inbox, { recursive: true, mode: 0o700 });
      if (lstatSync(paths.inbox).isSymbolicLink())
        throw new Error("it is a link, and an agent might write where it leads");
    } catch (error) {
      complain(error);
      return;
    }
    // From the folder above, so that an inbox that is deleted and made again is still watched.
    const ignored = (path: string) => path !== paths.state && path !== paths.inbox && dirname(path) !== paths.inbox;
    this.#watcher = watch(paths.state, { depth: 1, followSymlinks: false, ignored })
      .on("all", (_, path) => dirname(path) === paths.inbox && isTaskFile(path) && this.#later(path, QUIET_MS))
      .on("error", complain);
  }

  async close(): Promise<void> {
    this.#closed = true;
    for (const timer of this.#timers.values()) clearTimeout(timer);
    await Promise.all([this.#watcher?.close(), this.#lastInLine]);
  }

  #later(file: string, ms: number): void {
    clearTimeout(this.#timers.get(file));
    this.#timers.delete(file);
    const stamp = stampOf(file);
    if (stamp === null || this.#closed) return;
    const queueUp = () => {
      this.#lastInLine = this.#lastInLine.then(() => this.#take(file, stamp));
    };
    this.#timers.set(file, setTimeout(queueUp, ms));
  }

  async #take(file: string, stamp: string): Promise<void> {
    try {
      if (!this.#closed && !(await takeDrop(file, stamp, this.#parts))) this.#later(file, QUIET_MS);
    } catch (error) {
      this.#parts.log.error({ err: error, file }, "cannot add a file from the inbox, and will try again");
      this.#later(file, RETRY_MS);
    }
  }
}
