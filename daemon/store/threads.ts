import type { Database } from "./database.ts";

export class Threads {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  read(taskId: number): unknown[] {
    const rows = this.#db.sql<string>("SELECT json FROM threads WHERE taskId = ? ORDER BY n").pluck().all(taskId);
    return rows.map((json) => JSON.parse(json));
  }

  /** Replaces the entries from index `from` on. `format` says which agents can continue the thread. */
  write(taskId: number, format: string | null, from: number, entries: unknown[]): void {
    this.#db.sql("DELETE FROM threads WHERE taskId = ? AND n >= ?").run(taskId, from);
    for (const [index, entry] of entries.entries()) {
      this.#db.sql("INSERT INTO threads VALUES (?, ?, ?)").run(taskId, from + index, JSON.stringify(entry));
    }
    if (from > 0) return;
    this.#db.sql("UPDATE tasks SET threadFormat = ? WHERE id = ?").run(entries.length > 0 ? format : null, taskId);
  }

  delete(taskId: number): void {
    this.write(taskId, null, 0, []);
  }
}
