import type { Proof } from "../../shared/evidence.ts";
import type { Lane, Period } from "../../shared/report.ts";
import type { Reason, Spend, State } from "../../shared/task.ts";
import type { Database } from "./database.ts";
import type { Step } from "./history.ts";

/** What ranks a done task for review. */
export interface Marks {
  id: number;
  caveats: number;
  proof: Proof["result"] | null;
  findings: number | null;
  lines: number | null;
}

/** All that became of one task. */
export interface Career {
  id: number;
  agent: string;
  project: string;
  state: State;
  landed: string | null;
  repairs: number;
  spend: Spend | null;
  steps: Omit<Step, "at">[];
}

const unlandedBy = (index: string) => `FROM tasks INDEXED BY ${index} WHERE state = 'done' AND landed IS NULL`;
const [UNLANDED, BY_TARGET] = [unlandedBy("tasks_to_land"), unlandedBy("tasks_to_stack")];
const OF_PROJECT = "projectId = coalesce(@projectId, projectId)";

/** Reads a little of each of many tasks. */
export class Overview {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** How many tasks are parked for a reason, and the first of them in queue order. */
  parked(code: Reason["code"], limit = -1): { total: number; ids: number[] } {
    const from = "FROM tasks INDEXED BY tasks_by_reason WHERE state = 'parked' AND reason ->> 'code' = ?";
    return {
      total: Number(this.#db.sql(`SELECT count(*) ${from}`).pluck().get(code)),
      ids: this.#db.sql<number>(`SELECT id ${from} ORDER BY position LIMIT ?`).pluck().all(code, limit),
    };
  }

  /** For each project and target, how many tasks are done and not landed, and the first of them in queue order. */
  byTarget(projectId: number | undefined, limit: number): { total: number; ids: number[] }[] {
    const scope = projectId === undefined ? "" : "AND projectId = @projectId";
    const targets = `SELECT projectId, target, count(*) AS total ${BY_TARGET} ${scope} GROUP BY projectId, target`;
    const first = `SELECT id ${BY_TARGET} AND projectId = @projectId AND target = @target ORDER BY position LIMIT @limit`;
    return this.#db
      .sql<{ total: number }>(targets)
      .all({ projectId })
      .map(({ total, ...target }) => ({
        total,
        ids: this.#db
          .sql<number>(first)
          .pluck()
          .all({ ...target, limit }),
      }));
  }

  /** Of the newest tasks that are done and not landed, in queue order. */
  marks(limit: number): Marks[] {
    const sql = `SELECT id, json_array_length(caveats) AS caveats, evidence ->> '$.proof.result' AS proof,
        json_array_length(evidence, '$.judge.findings') AS findings,
        (evidence ->> '$.changes.additions') + (evidence ->> '$.changes.deletions') AS lines
      ${UNLANDED} ORDER BY position DESC LIMIT ?`;
    return this.#db.sql<Marks>(sql).all(limit).reverse();
  }

  /** The newest of the tasks that are done and not landed, in queue order. */
  unlandedIds({ projectId, limit = -1 }: { projectId?: number; limit?: number }): number[] {
    const sql = `SELECT id ${UNLANDED} AND ${OF_PROJECT} ORDER BY position DESC LIMIT @limit`;
    return this.#db.sql<number>(sql).pluck().all({ projectId, limit }).reverse();
  }

  countsIn(projectId: number): Record<State, number> {
    const sql = `SELECT state, (SELECT count(*) FROM tasks WHERE projectId = ? AND state = counts.state) FROM counts`;
    return Object.fromEntries(this.#db.sql<[State, number]>(sql).raw().all(projectId)) as Record<State, number>;
  }

  /** The tasks that are in a state, and entered it before a time. */
  beenSince(state: State, time: string): number[] {
    const sql = "SELECT id FROM tasks WHERE state = ? AND changedAt < ? ORDER BY position";
    return this.#db.sql<number>(sql).pluck().all(state, time);
  }

  landedBetween(since: string, until: string): number[] {
    const sql = "SELECT id FROM tasks WHERE landedAt >= ? AND landedAt < ? ORDER BY landedAt, id";
    return this.#db.sql<number>(sql).pluck().all(since, until);
  }

  /** Leaves out a task that `gc` has removed. */
  name(ids: number[]): (Pick<Lane, "id" | "title" | "project"> & Pick<Period["landed"][number], "caveats">)[] {
    const sql = `SELECT json_object('id', tasks.id, 'title', title, 'project', folder, 'caveats', json(caveats))
      FROM json_each(?) AS wanted CROSS JOIN tasks ON tasks.id = wanted.value JOIN projects ON projects.id = projectId
      ORDER BY wanted.key`;
    const rows = this.#db.sql<string>(sql).pluck().all(JSON.stringify(ids));
    return rows.map((json) => JSON.parse(json));
  }

  /** Of the tasks that were added from a time on, a page at a time. */
  *careers(since: string): Iterable<Career[]> {
    const sql = `SELECT json_object(
        'id', tasks.id, 'agent', agent, 'project', folder, 'state', state, 'landed', landed, 'spend', json(spend),
        'repairs', (SELECT count(*) FROM turns WHERE taskId = tasks.id AND purpose = 'repair'),
        'steps', json((
          SELECT json_group_array(json_object('state', state, 'code', code, 'sentBack', sentBack) ORDER BY id)
          FROM history WHERE taskId = tasks.id
        )))
      FROM tasks CROSS JOIN projects ON projects.id = projectId
      WHERE tasks.id > ? AND createdAt >= ? ORDER BY tasks.id LIMIT 500`;
    for (let after: number | undefined = 0; after !== undefined;) {
      const rows = this.#db.sql<string>(sql).pluck().all(after, since);
      const page: Career[] = rows.map((json) => JSON.parse(json));
      yield page;
      after = page.at(-1)?.id;
    }
  }
}
