import type { Socket } from "node:net";
import type { Logger } from "pino";
import type { MethodName, Params, Result } from "../../shared/methods.ts";
import type { Paths } from "../../shared/paths.ts";
import type { LiveConfig } from "../config/reload.ts";
import type { Landing } from "../landing/landing.ts";
import type { Queue } from "../queue/queue.ts";
import type { Runner } from "../runner/runner.ts";
import type { Schedules } from "../schedule/schedules.ts";
import type { Store } from "../store/store.ts";
import type { Watchers } from "./watchers.ts";

/** What methods work with. */
export interface Daemon {
  store: Store;
  queue: Queue;
  runner: Runner;
  landing: Landing;
  schedules: Schedules;
  watchers: Watchers;
  config: LiveConfig;
  paths: Paths;
  log: Logger;
  startedAt: string;
  shutDown(): void;
}

/** Who sent a request. */
export interface Caller {
  socket: Socket;
  readOnly: boolean;
  /** Resolves once the answer has been written. */
  answered: Promise<void>;
}

export type Handler<Name extends MethodName> = (
  params: Params<Name>,
  daemon: Daemon,
  caller: Caller,
) => Result<Name> | Promise<Result<Name>>;
