import type { Point } from "../../shared/task.ts";
import type { Database } from "./database.ts";

/** The timeline. It only grows. */
export class Points {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  add(taskId: number, point: Point): void {
    const sql = "INSERT INTO points (taskId, name, json) VALUES (?, ?, ?)";
    this.#db.sql(sql).run(taskId, point.name, JSON.stringify(point));
  }

  list(taskId: number): Point[] {
    const rows = this.#db.sql<string>("SELECT json FROM points WHERE taskId = ? ORDER BY id").pluck().all(taskId);
    return rows.map((json) => JSON.parse(json));
  }
}
