import type { Purpose, Turn } from "../../shared/task.ts";
import type { Database } from "./database.ts";

/** How a turn ended, which is known before its files are committed. */
export type TurnEnd = Pick<Turn, "outcome" | "cause" | "detail" | "message">;

/** A turn whose files exist only in its workspace. While it is stored, nobody cleans or reuses that workspace. */
export interface UnsavedTurn {
  n: number;
  workspace: string;
  /** Null while it runs, or if the daemon died meanwhile. */
  end: TurnEnd | null;
}

export class Turns {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  start(taskId: number, n: number, purpose: Purpose, workspace: string): void {
    const sql = "INSERT INTO turns (taskId, n, purpose, unsavedIn, startedAt) VALUES (?, ?, ?, ?, ?)";
    this.#db.sql(sql).run(taskId, n, purpose, workspace, new Date().toISOString());
  }

  addIntent(taskId: number, path: string): void {
    const sql = `UPDATE turns SET intents = json_insert(intents, '$[#]', @path)
      WHERE taskId = @taskId AND unsavedIn IS NOT NULL AND @path NOT IN (SELECT value FROM json_each(intents))`;
    this.#db.sql(sql).run({ taskId, path });
  }

  end(taskId: number, n: number, end: TurnEnd): void {
    const sql = `UPDATE turns SET outcome = @outcome, cause = @cause, detail = @detail, message = @message, endedAt = @now
      WHERE taskId = @taskId AND n = @n AND outcome IS NULL`;
    this.#db.sql(sql).run({ ...end, taskId, n, now: new Date().toISOString() });
  }

  save(taskId: number, n: number, commit: string | null): void {
    this.#db.sql(`UPDATE turns SET "commit" = ?, unsavedIn = NULL WHERE taskId = ? AND n = ?`).run(commit, taskId, n);
  }

  unsaved(taskId: number): UnsavedTurn | null {
    type Row = Omit<TurnEnd, "outcome"> & { n: number; workspace: string; outcome: Turn["outcome"] | null };
    const sql = `SELECT n, unsavedIn AS workspace, outcome, cause, detail, message
      FROM turns WHERE taskId = ? AND unsavedIn IS NOT NULL`;
    const row = this.#db.sql<Row>(sql).get(taskId);
    if (!row) return null;
    const { n, workspace, outcome, ...end } = row;
    return { n, workspace, end: outcome && { outcome, ...end } };
  }

  /** Returns the task whose uncommitted turn is in `workspace`. */
  findUnsavedTaskId(workspace: string): number | undefined {
    return this.#db.sql<number>("SELECT taskId FROM turns WHERE unsavedIn = ?").pluck().get(workspace);
  }
}
