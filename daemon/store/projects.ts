import type { Database } from "./database.ts";

export interface ProjectRecord {
  id: number;
  folder: string;
  /** As its `xone.toml` said at the last `add` or attempt, so that the scheduler reads no file. */
  parallel: number;
  paused: 0 | 1;
}

export class Projects {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** Returns the project's id. */
  remember(folder: string, parallel: number): number {
    const sql = `INSERT INTO projects (folder, parallel) VALUES (?, ?)
      ON CONFLICT (folder) DO UPDATE SET parallel = excluded.parallel RETURNING id`;
    return Number(this.#db.sql(sql).pluck().get(folder, parallel));
  }

  all(): ProjectRecord[] {
    return this.#db.sql<ProjectRecord>("SELECT * FROM projects").all();
  }

  /** The innermost project that is `folder` or lies above it. */
  holding(folder: string): ProjectRecord | undefined {
    const sql = "SELECT * FROM projects WHERE instr(? || '/', folder || '/') = 1 ORDER BY length(folder) DESC";
    return this.#db.sql<ProjectRecord>(sql).get(folder);
  }

  /** Those that have a queued task, the one with the earliest first. */
  withQueuedTasks(): ProjectRecord[] {
    const first = "(SELECT min(position) FROM tasks WHERE projectId = projects.id AND state = 'queued')";
    return this.#db.sql<ProjectRecord>(`SELECT * FROM projects WHERE ${first} IS NOT NULL ORDER BY ${first}`).all();
  }

  isQueuePaused(): boolean {
    return this.#db.sql("SELECT paused FROM queue").pluck().get() === 1;
  }

  /** Without an id, pauses the queue, or resumes it and every project. */
  setPaused(paused: boolean, id?: number): void {
    if (id !== undefined) this.#db.sql("UPDATE projects SET paused = ? WHERE id = ?").run(Number(paused), id);
    else this.#db.sql("UPDATE queue SET paused = ?").run(Number(paused));
    if (id === undefined && !paused) this.#db.sql("UPDATE projects SET paused = 0").run();
  }
}
