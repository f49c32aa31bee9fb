import { EventEmitter } from "node:events";
import { mkdirSync, statSync } from "node:fs";
import { dirname } from "node:path";
import Sqlite from "better-sqlite3";
import { messageOf, Refusal } from "../../shared/errors.ts";
import { MB } from "../../shared/limits.ts";
import { MIGRATIONS } from "./migrations.ts";

/** Deferred writes share one sync, at most this often. */
const BATCH_MS = 5;

/** Waiting for another program's lock on the store stops the whole daemon. */
const BUSY_MS = 250;

/** A store up to this size is read whole at start, to find damage. In a larger one, the read that meets it fails. */
const CHECKED_BYTES = 32 * MB;

type Change = "task" | "transcript";

const untouched = () => ({ task: new Set<number>(), transcript: new Set<number>() });

interface News {
  /** After a commit that changed a task's row. */
  task: [id: number];
  /** After a commit that added to a task's transcript. */
  transcript: [id: number];
  /** Something changed that decides whether queued tasks may start. */
  conditions: [];
  /** Deferred writes failed and were given up. */
  dropped: [error: unknown];
}

/** The connection, its transactions, and word of what they changed. */
export class Database extends EventEmitter<News> {
  readonly #sqlite: Sqlite.Database;
  readonly #statements = new Map<string, Sqlite.Statement>();
  #touched = untouched();
  #deferred: (() => void)[] = [];
  #flushedAt = 0;
  #scheduled = false;

  constructor(path: string) {
    super();
    try {
      mkdirSync(dirname(path), { recursive: true });
      this.#sqlite = new Sqlite(path, { timeout: BUSY_MS });
      migrate(this.#sqlite, path);
    } catch (error) {
      if (error instanceof Refusal) throw error;
      const next = "Restore it from a backup, or move it aside to start an empty queue. Branches are not affected.";
      throw new Refusal("internal", `The store ${path} cannot be opened: ${messageOf(error)}.`, next);
    }
  }

  sql<Row = unknown>(text: string): Sqlite.Statement<unknown[], Row> {
    const statement = this.#statements.getOrInsertComputed(text, () => this.#sqlite.prepare(text));
    return statement as Sqlite.Statement<unknown[], Row>;
  }

  /** Runs `work` in one transaction, after whatever was deferred. It is on disk when this returns. */
  write<T>(work: () => T): T {
    if (this.#sqlite.inTransaction) return work();
    const touched = untouched();
    this.#touched = touched;
    const result = this.#sqlite
      .transaction(() => {
        for (const deferred of this.#deferred) deferred();
        return work();
      })
      .immediate();
    this.#deferred = [];
    for (const change of ["transcript", "task"] as const) for (const id of touched[change]) this.emit(change, id);
    return result;
  }

  /** For a write that nobody waits on. It keeps its place in the order of all writes. */
  defer(work: () => void): void {
    this.#deferred.push(work);
    if (this.#scheduled) return;
    this.#scheduled = true;
    const wait = this.#flushedAt + BATCH_MS - performance.now();
    if (wait > 0) setTimeout(() => this.#flush(), wait);
    else setImmediate(() => this.#flush());
  }

  isWritable(): boolean {
    try {
      this.write(() => this.#sqlite.pragma(`user_version = ${MIGRATIONS.length}`));
      return true;
    } catch {
      return false;
    }
  }

  /** Gives the space of deleted rows back to the disk. */
  shrink(): void {
    this.#sqlite.exec("PRAGMA incremental_vacuum; PRAGMA wal_checkpoint(TRUNCATE)");
  }

  touch(change: Change, id: number): void {
    this.#touched[change].add(id);
  }

  close(): void {
    this.#flush();
    this.#sqlite.close();
  }

  #flush(): void {
    this.#scheduled = false;
    if (this.#deferred.length === 0) return;
    try {
      this.write(() => {});
    } catch (error) {
      // Kept, they would fail every later write and grow without bound.
      this.#deferred = [];
      this.emit("dropped", error);
    }
    this.#flushedAt = performance.now();
  }
}

function migrate(sqlite: Sqlite.Database, path: string): void {
  const format = Number(sqlite.pragma("user_version", { simple: true }));
  if (format > MIGRATIONS.length) {
    const cause = `The store ${path} has format ${format}, and this xoned reads up to ${MIGRATIONS.length}.`;
    throw new Refusal("internal", cause, "Install the newer xone that wrote it.");
  }
  const bytes = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  const [finding] = String(bytes < CHECKED_BYTES ? sqlite.pragma("quick_check(1)", { simple: true }) : "ok")
    .split("\n")
    .slice(-1);
  if (finding !== "ok") throw new Error(`it is damaged (${finding})`);
  if (format === 0 && sqlite.prepare("SELECT 1 FROM sqlite_schema").get()) throw new Error("it is another program's");
  if (format === 0) sqlite.pragma("auto_vacuum = INCREMENTAL");
  // On macOS only fullfsync gets a write past the drive's cache.
  for (const setting of ["journal_mode = WAL", "synchronous = FULL", "fullfsync = ON", "cache_size = -4000"])
    sqlite.pragma(setting);
  for (const [index, script] of MIGRATIONS.entries()) {
    if (index >= format) sqlite.transaction(() => sqlite.exec(`${script}; PRAGMA user_version = ${index + 1}`))();
  }
}
