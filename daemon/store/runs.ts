import type { Database } from "./database.ts";

const KEPT_PER_PROJECT = 200;

/** A run also depends on what no key can cover, such as the date, a database or a registry's newest versions. */
const RUN_LIFETIME_MS = 24 * 60 * 60_000;

/** What a project's checks gave, by tree and command. */
export class Runs {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  find<Run>(projectId: number, key: string): Run | null {
    const sql = "SELECT json FROM runs WHERE projectId = ? AND key = ? AND at > ?";
    const json = this.#db
      .sql<string>(sql)
      .pluck()
      .get(projectId, key, Date.now() - RUN_LIFETIME_MS);
    return json === undefined ? null : JSON.parse(json);
  }

  put(projectId: number, key: string, run: { passed: boolean }): void {
    const sql = "REPLACE INTO runs (projectId, key, passed, at, json) VALUES (?, ?, ?, ?, ?)";
    this.#db.sql(sql).run(projectId, key, Number(run.passed), Date.now(), JSON.stringify(run));
    const old = "SELECT id FROM runs WHERE projectId = ? ORDER BY id DESC LIMIT -1 OFFSET ?";
    this.#db.sql(`DELETE FROM runs WHERE id IN (${old})`).run(projectId, KEPT_PER_PROJECT);
  }

  hasFailures(projectId: number): boolean {
    return this.#db.sql("SELECT 1 FROM runs WHERE projectId = ? AND NOT passed").get(projectId) !== undefined;
  }

  forgetFailures(projectId: number): void {
    this.#db.sql("DELETE FROM runs WHERE projectId = ? AND NOT passed").run(projectId);
  }
}
