import type { Database } from "./database.ts";
import type { TaskRecord } from "./tasks.ts";

export type Sourced = Pick<TaskRecord, "id" | "state" | "title" | "landed"> & { source: string };

const SELECT = "SELECT id, state, title, landed, source FROM tasks";

/** Finds tasks by where they came from, or by what they are called. The oldest is first. */
export class Sources {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  startingWith(prefix: string): Sourced[] {
    const sql = `${SELECT} WHERE source >= @prefix AND source < @prefix || char(1114111) ORDER BY id`;
    return this.#db.sql<Sourced>(sql).all({ prefix });
  }

  exactly(source: string): Sourced[] {
    return this.#db.sql<Sourced>(`${SELECT} WHERE source = ? ORDER BY id`).all(source);
  }

  /** Neither discarded nor landed. */
  liveTitles(): Pick<Sourced, "id" | "title">[] {
    const sql = "SELECT id, title FROM tasks WHERE state <> 'discarded' AND landed IS NULL ORDER BY id";
    return this.#db.sql<Sourced>(sql).all();
  }
}

export const hasEnded = ({ state }: Pick<TaskRecord, "state">) => state === "done" || state === "discarded";
