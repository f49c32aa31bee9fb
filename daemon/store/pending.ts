import type { Reason, Waiting } from "../../shared/task.ts";
import type { Database } from "./database.ts";

/** A task that only the person can move on. */
export interface PendingTask {
  id: number;
  project: string;
  changedAt: string;
  code: Reason["code"] | Waiting["code"];
  message: string;
}

const select = (why: string) => `
  SELECT tasks.id, folder AS project, changedAt, ${why} ->> 'code' AS code, ${why} ->> 'message' AS message
  FROM tasks CROSS JOIN projects ON projects.id = projectId`;

/** Reads no brief or turn. */
export class Pending {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** The last `limit` of those that parked after a time, the oldest first. */
  parked(after: string, limit: number): PendingTask[] {
    const sql = `${select("reason")} WHERE state = 'parked' AND changedAt > ? ORDER BY changedAt DESC LIMIT ?`;
    return this.#db.sql<PendingTask>(sql).all(after, limit).reverse();
  }

  /** Queued tasks whose attempt met a wait that does not end by itself. */
  waiting(): PendingTask[] {
    return this.#db.sql<PendingTask>(`${select("wait")} WHERE wait IS NOT NULL AND wait ->> 'needsPerson'`).all();
  }
}
