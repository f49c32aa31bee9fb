import type { Spend } from "../../shared/task.ts";
import type { Database } from "./database.ts";

/** What each agent has spent, by local date. */
export class Days {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  read(day: string): Map<string, Spend> {
    const rows = this.#db.sql<[string, string]>("SELECT agent, spend FROM days WHERE day = ?").raw().all(day);
    return new Map(rows.map(([agent, spend]) => [agent, JSON.parse(spend)]));
  }

  put(day: string, agent: string, spend: Spend): void {
    this.#db.sql("REPLACE INTO days VALUES (?, ?, ?)").run(day, agent, JSON.stringify(spend));
  }
}
