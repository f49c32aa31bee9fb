import type { Database } from "./database.ts";

export interface HoldRecord {
  agent: string;
  code: "usage-limit" | "login" | "unavailable";
  detail: string;
  /** When the provider said that it ends. Times are in milliseconds since the epoch. */
  until: number | null;
  /** When it is released or, if `until` is not known, probed. Null once it is released. */
  dueAt: number | null;
  /** Failures since the agent last completed a turn. A released hold stays stored until then, for this count. */
  strikes: number;
}

export class Holds {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  all(): HoldRecord[] {
    return this.#db.sql<HoldRecord>("SELECT * FROM holds").all();
  }

  find(agent: string): HoldRecord | undefined {
    return this.all().find((hold) => hold.agent === agent);
  }

  put(hold: HoldRecord): void {
    this.#db.sql("REPLACE INTO holds VALUES (@agent, @code, @detail, @until, @dueAt, @strikes)").run(hold);
  }

  delete(agent: string): void {
    this.#db.sql("DELETE FROM holds WHERE agent = ?").run(agent);
  }
}
