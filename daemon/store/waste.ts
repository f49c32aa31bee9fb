import type { Database } from "./database.ts";

/** What `gc` asks of the store. */
export class Waste {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  discardedBefore(time: Date): number[] {
    const sql = "SELECT id FROM tasks WHERE state = 'discarded' AND changedAt <= ? ORDER BY id";
    return this.#db.sql<number>(sql).pluck().all(time.toISOString());
  }

  doneWithCheckpoints(): number[] {
    const sql = `SELECT id FROM tasks WHERE state = 'done' AND head <> base
      AND EXISTS (SELECT 1 FROM points WHERE taskId = tasks.id AND name LIKE '%.%')`;
    return this.#db.sql<number>(sql).pluck().all();
  }

  /** Of its transcript and its thread. */
  bytesOf(id: number): number {
    const sum = (table: string) => `(SELECT total(octet_length(json)) FROM ${table} WHERE taskId = @id)`;
    return Number(
      this.#db
        .sql(`SELECT ${sum("events")} + ${sum("threads")}`)
        .pluck()
        .get({ id }),
    );
  }

  isTargetOfLiveTask(branch: string): boolean {
    return this.#db.sql("SELECT 1 FROM tasks WHERE target = ? AND state <> 'discarded'").get(branch) !== undefined;
  }

  /** The commits that tasks start from, where no commit of the task itself descends from them yet. */
  listPinnedCommits(): string[] {
    const sql = `SELECT DISTINCT coalesce(base, origin) FROM tasks
      WHERE NOT EXISTS (SELECT 1 FROM turns WHERE taskId = tasks.id AND "commit" IS NOT NULL)`;
    return this.#db.sql<string>(sql).pluck().all();
  }

  hasWorkAhead(projectId: number): boolean {
    const sql = "SELECT 1 FROM tasks WHERE projectId = ? AND state IN ('queued', 'running')";
    return this.#db.sql(sql).get(projectId) !== undefined;
  }

  /** Does nothing, and says so, if the task has been restored. */
  deleteDiscarded(id: number, changedAt: string): boolean {
    return (
      this.#db.sql("DELETE FROM tasks WHERE id = ? AND state = 'discarded' AND changedAt = ?").run(id, changedAt)
        .changes > 0
    );
  }

  deleteCheckpoints(id: number, names: string[]): void {
    for (const name of names) this.#db.sql("DELETE FROM points WHERE taskId = ? AND name = ?").run(id, name);
  }
}
