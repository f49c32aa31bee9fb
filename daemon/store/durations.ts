import type { Database } from "./database.ts";

const RECENT = 200;

/** How long tasks have taken. */
export class Durations {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** For each of the newest tasks that were done, the time that it spent running until then. */
  recent(): { projectId: number; ms: number }[] {
    const sql = `
      WITH newest AS (SELECT taskId, id FROM history WHERE state = 'done' ORDER BY id DESC LIMIT ${RECENT}),
      done AS (SELECT taskId, min(id) AS upTo FROM newest GROUP BY taskId),
      spans AS (
        SELECT taskId, state, unixepoch(lead(at) OVER (PARTITION BY taskId ORDER BY id), 'subsec') - unixepoch(at, 'subsec') AS seconds
        FROM done CROSS JOIN history USING (taskId) WHERE id <= upTo
      )
      SELECT projectId, sum(max(seconds, 0)) * 1000 AS ms FROM spans JOIN tasks ON tasks.id = taskId
      WHERE spans.state = 'running' GROUP BY taskId`;
    return this.#db.sql<{ projectId: number; ms: number }>(sql).all();
  }
}
