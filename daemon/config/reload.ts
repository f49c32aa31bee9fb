import { mkdirSync, realpathSync } from "node:fs";
import { dirname } from "node:path";
import { type FSWatcher, watch } from "chokidar";
import type { Logger } from "pino";
import { messageOf } from "../../shared/errors.ts";
import type { Paths } from "../../shared/paths.ts";
import { versionOf } from "../files/tree.ts";
import { readKeys } from "./keys.ts";
import { readToml } from "./toml.ts";
import { UserConfig } from "./user.ts";

/** An editor may empty the file before it writes it. */
const SETTLE_MS = 50;

/** The user config and the keys file as they are now or, while either is bad, as they last were good. */
export class LiveConfig {
  current: UserConfig;
  error: string | null = null;
  #onChange: () => void = () => {};
  readonly path: string;
  readonly #keys: string;
  readonly #log: Logger;
  #stamp: string;
  #watcher: FSWatcher | undefined;
  #settling: NodeJS.Timeout | undefined;

  /** Refuses a bad file: there is no good config to fall back on yet. */
  constructor(paths: Paths, log: Logger) {
    this.path = paths.config;
    this.#keys = paths.keys;
    this.#log = log;
    this.#stamp = this.#readStamp();
    this.current = this.#read();
  }

  watch(onChange: () => void): void {
    this.#onChange = onChange;
    const folder = dirname(this.path);
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    // The folder is watched, since the file may not exist yet and editors replace it. The store may live there too.
    const wanted = new Set([folder, realpathSync(folder), this.path, this.#keys]);
    const later = () => {
      clearTimeout(this.#settling);
      this.#settling = setTimeout(() => this.refresh(), SETTLE_MS);
    };
    this.#watcher = watch(folder, { depth: 0, ignoreInitial: true, ignored: (path) => !wanted.has(path) })
      .on("all", later)
      .on("ready", later)
      .on("error", (error) => this.#log.warn({ err: error }, "cannot watch the config"));
  }

  /** Also called before each command, which must see an edit that the watcher has yet to report. */
  refresh(): void {
    const stamp = this.#readStamp();
    if (stamp === this.#stamp) return;
    this.#stamp = stamp;
    try {
      this.current = this.#read();
      this.error = null;
    } catch (error) {
      this.error = messageOf(error);
      this.#log.error(`keeping the last good config: ${this.error}`);
      return;
    }
    this.#log.info("config reloaded");
    this.#onChange();
  }

  async close(): Promise<void> {
    clearTimeout(this.#settling);
    await this.#watcher?.close();
  }

  #read(): UserConfig {
    return { ...readToml(this.path, UserConfig), keys: readKeys(this.#keys) };
  }

  #readStamp(): string {
    return [this.path, this.#keys].map(versionOf).join();
  }
}
