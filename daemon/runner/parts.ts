import type { Logger } from "pino";
import type { Paths } from "../../shared/paths.ts";
import type { LiveConfig } from "../config/reload.ts";
import type { Queue } from "../queue/queue.ts";
import type { Store } from "../store/store.ts";

/** What the runner works with. */
export interface Parts {
  store: Store;
  queue: Queue;
  config: LiveConfig;
  paths: Paths;
  log: Logger;
}
