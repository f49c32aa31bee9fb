import type { Database } from "./database.ts";

/** A task's change as the person last saw it. */
export interface Look {
  base: string;
  head: string;
  at: string;
}

/** What the person has read: how far the reports go, and each task's diff. */
export class Reading {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  reportedAt(): string | null {
    return this.#db.sql<string | null>("SELECT reportedAt FROM queue").pluck().get() ?? null;
  }

  /** Marking an older report, such as one left open in a browser, changes nothing. */
  markReported(until: string): string {
    const sql = "UPDATE queue SET reportedAt = max(coalesce(reportedAt, ''), ?) RETURNING reportedAt";
    return String(this.#db.sql(sql).pluck().get(until));
  }

  look(taskId: number): Look | undefined {
    return this.#db.sql<Look>("SELECT base, head, at FROM looks WHERE taskId = ?").get(taskId);
  }

  noteLook(taskId: number, look: Look): void {
    this.#db.sql("REPLACE INTO looks VALUES (@taskId, @base, @head, @at)").run({ taskId, ...look });
  }
}
