import type { Spend, State, Task } from "../../shared/task.ts";
import type { Database } from "./database.ts";

/** A task's entry into a state. */
export interface Step {
  at: string;
  state: State;
  /** The reason of a parked task, the wait of a queued one, or the first caveat of a done one. */
  code: string | null;
  /** 1 if the person's feedback caused it. */
  sentBack: 0 | 1;
}

/** A step, with what the task had spent by then, and by the step before it. */
export interface Move extends Pick<Step, "at" | "state"> {
  id: number;
  taskId: number;
  agent: string;
  spend: Spend;
  before: { at: string; state: State; spend: Spend } | null;
}

/** Every state that each task has entered, apart from the transcripts so that it can be read across tasks. */
export class History {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  add({ id, changedAt, state, reason, waiting, caveats, spend }: Task): void {
    const code = (reason ?? waiting ?? caveats[0])?.code ?? null;
    const sql = "INSERT INTO history (taskId, at, state, code, spend) VALUES (?, ?, ?, ?, ?)";
    this.#db.sql(sql).run(id, changedAt, state, code, JSON.stringify(spend));
  }

  /** Puts a task's last step down to the person's feedback. */
  markSentBack(taskId: number): void {
    this.#db
      .sql("UPDATE history SET sentBack = 1 WHERE id = (SELECT max(id) FROM history WHERE taskId = ?)")
      .run(taskId);
  }

  firstAt(): string | null {
    return this.#db.sql<string | null>("SELECT min(at) FROM history").pluck().get() ?? null;
  }

  of(taskId: number): Step[] {
    return this.#db.sql<Step>("SELECT at, state, code, sentBack FROM history WHERE taskId = ? ORDER BY id").all(taskId);
  }

  /** The moves of all tasks from a time on, in order, a page at a time. */
  *since(at: string): Iterable<Move[]> {
    const sql = `SELECT id, taskId, at, state, spend, (SELECT agent FROM tasks WHERE id = taskId) AS agent, (
        SELECT json_object('at', at, 'state', state, 'spend', json(spend)) FROM history
        WHERE taskId = move.taskId AND id < move.id ORDER BY id DESC LIMIT 1
      ) AS before
      FROM history AS move NOT INDEXED WHERE id > ? AND at >= ? ORDER BY id LIMIT 1000`;
    const statement = this.#db.sql<Omit<Move, "spend" | "before"> & { spend: string; before: string | null }>(sql);
    const start = "SELECT min(id) - 1 FROM history INDEXED BY history_by_time WHERE at >= ?";
    for (let after = this.#db.sql<number | null>(start).pluck().get(at); typeof after === "number";) {
      const rows = statement.all(after, at);
      yield rows.map((row) => ({ ...row, spend: JSON.parse(row.spend), before: JSON.parse(row.before ?? "null") }));
      after = rows.at(-1)?.id;
    }
  }
}
