import type { Logger } from "pino";
import { isInUse } from "../git/branch.ts";
import { openRepository } from "../project/project.ts";
import type { Store } from "../store/store.ts";

const INTERVAL_MS = 3000;

/** Git sends no word when the person leaves a branch. So this looks, but only while a task waits for that. */
export class BranchProbe {
  #timer: NodeJS.Timeout | undefined;
  #closed = false;
  readonly #store: Store;
  readonly #log: Logger;

  constructor(store: Store, log: Logger) {
    this.#store = store;
    this.#log = log;
  }

  arm(): void {
    if (this.#timer || this.#closed || this.#store.tasks.withStoredWait().length === 0) return;
    this.#timer = setTimeout(async () => {
      await this.#look().catch((error) => this.#log.error({ err: error }, "cannot end a wait"));
      this.#timer = undefined;
      this.arm();
    }, INTERVAL_MS);
  }

  close(): void {
    this.#closed = true;
    clearTimeout(this.#timer);
  }

  async #look(): Promise<void> {
    for (const task of this.#store.tasks.withStoredWait()) {
      // If git cannot tell, the attempt will say why.
      const inUse = await openRepository(task)
        .then((repository) => isInUse(repository, task.branch))
        .catch(() => false);
      if (this.#closed) return;
      if (!inUse) this.#store.write(() => this.#store.tasks.update(task.id, { wait: null }, { attempt: task.attempt }));
    }
  }
}
