import { PassThrough } from "node:stream";
import type { Logger } from "pino";
import { messageOf } from "../../shared/errors.ts";
import { describeExit, runOwn } from "./child.ts";

/** Far below any system's idle time, and far above the gap between two tasks. */
const SETTLE_MS = 2000;

const inhibit = (what: string) => ["systemd-inhibit", `--what=${what}`, "--who=xone", "--why=Tasks are running"];

/** In order of preference. Outside a desktop session, polkit may allow only the second of systemd's. */
const INHIBITORS = process.platform === "darwin" ? [["caffeinate", "-i"]] : [inhibit("idle:sleep"), inhibit("idle")];

/** Keeps the machine awake while `isBusy`. The inhibitor runs `cat` on a pipe, and so ends with the daemon. */
export class StayAwake {
  #pipe: PassThrough | null = null;
  #timer: NodeJS.Timeout | undefined;
  #complained = false;
  readonly #isBusy: () => boolean;
  readonly #log: Logger;

  constructor(isBusy: () => boolean, log: Logger) {
    this.#isBusy = isBusy;
    this.#log = log;
  }

  /** To be called whenever `isBusy` may have changed. It only sets a timer. */
  readonly look = (): void => {
    // Letting go takes a quiet spell, but a busy one must not put off taking hold.
    if (this.#pipe) this.#timer?.refresh();
    this.#timer ??= setTimeout(() => this.#settle(), SETTLE_MS).unref();
  };

  #settle(): void {
    this.#timer = undefined;
    if (!this.#isBusy()) {
      this.#pipe?.end();
      this.#pipe = null;
    } else if (!this.#pipe) {
      this.#pipe = new PassThrough();
      this.#hold(this.#pipe);
    }
  }

  async #hold(pipe: PassThrough): Promise<void> {
    const [env, signal] = [{ PATH: process.env.PATH ?? "" }, new AbortController().signal];
    let cause = "";
    for (const inhibitor of INHIBITORS) {
      cause = await runOwn({ command: [...inhibitor, "cat"], cwd: "/", env, stdin: pipe, signal }).then(
        (exit) => exit.stderr.trim() || `${inhibitor[0]} ${describeExit(exit)}`,
        messageOf,
      );
      if (pipe.writableEnded || !this.#isBusy()) return;
    }
    if (!this.#complained) this.#log.warn({ cause }, "cannot keep the machine awake");
    this.#complained = true;
  }
}
