import type { Group } from "../../shared/groups.ts";
import type { Caveat, Spend, State, Task, Waiting } from "../../shared/task.ts";
import { encode, selectColumns, selectWhole } from "./columns.ts";
import type { Database } from "./database.ts";

/** A task as stored. What a client sees of it is made by `publicTask`. */
export interface TaskRecord extends Omit<Task, "waiting" | "folder" | "spend"> {
  projectId: number;
  /** Its place in the queue. */
  position: number;
  /** The top of the repository, and the target's tip, when the task was added. They identify the repository. */
  root: string;
  origin: string;
  /** Counts dispatches, and fences the writes of each. */
  attempt: number;
  /** 1 once the person has asked a running task to stop. */
  stopping: 0 | 1;
  /** 1 from a change of `head` until the branch has followed. */
  unpublished: 0 | 1;
  /** In all. */
  spend: Spend | null;
  /** How often its predecessor or a landing has asked for it to be moved onto a new base, and not had that yet. */
  behind: number;
  /** 1 once a merge has left conflicts in its files. */
  conflicted: 0 | 1;
  /** The conflicts of those merges that left no markers, less those that the agent has marked as resolved. */
  unmarkedConflicts: { path: string; commit: string; unmergedEntries: string[] }[];
  /** These four count from the person's last go-ahead. */
  spent: Spend | null;
  merges: number;
  resumes: number;
  workedMs: number;
  /** A wait that an attempt met. Other waits follow from the queue as it is. */
  wait: Waiting | null;
  /** Under `paths.tasks`. It is made before the task has an id. */
  folderName: string;
  /** The agent workspace of its last turn. */
  workspace: string | null;
  /** Null while it has no thread. */
  threadFormat: string | null;
  /** Set while its target is being moved, to land it or, if it has landed, to undo that. */
  landing: Move | null;
  /** The change that its landing made, which `undo` reverts. Null if it made none. */
  brought: { base: string; head: string } | null;
  /** The tip of its target after the last `undo`. */
  undone: string | null;
  /** Its head when the user removed its landed commit from the target. That head never lands automatically. */
  removedHead: string | null;
}

/** A target goes from `from` to `to`. On the way, `commit` on `parent` is one task's; they are equal if it has none. */
export interface Move {
  from: string;
  to: string;
  parent: string;
  commit: string;
  /** What the landing itself went without. The task gets these if the target moves. */
  caveats?: Caveat[];
}

export type TaskGroup = Group<TaskRecord>;

export type TaskFields = Partial<Omit<TaskRecord, "id" | "project" | "turns">>;

export type NewTask = Pick<
  TaskRecord,
  | "projectId"
  | "root"
  | "origin"
  | "target"
  | "title"
  | "brief"
  | "agent"
  | "judge"
  | "checks"
  | "allowTestChanges"
  | "allowBaseFailures"
  | "folderName"
  | "attachments"
> &
  Partial<Pick<TaskRecord, "after" | "notBefore" | "source">>;

const LINK = [
  "id",
  "projectId",
  "state",
  "attempt",
  "agent",
  "judge",
  "wait",
  "after",
  "notBefore",
  "behind",
  "root",
  "target",
  "base",
  "head",
  "landed",
  "landing",
] as const;

/** What the queue's rules need to know of a task. It is cheap to read. */
export type Link = Pick<TaskRecord, (typeof LINK)[number]>;

const SELECT_LINK = selectColumns(LINK);

export class Tasks {
  readonly #select: string;
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
    this.#select = selectWhole(db);
  }

  insert(task: NewTask): number {
    const now = new Date().toISOString();
    const row = encode({ ...task, branch: "", createdAt: now, changedAt: now });
    const names = Object.keys(row);
    const sql = `INSERT INTO tasks (position, ${names}) VALUES (${END}, ${names.map((name) => `@${name}`)})`;
    return Number(this.#db.sql(sql).run(row).lastInsertRowid);
  }

  find(id: number): TaskRecord | undefined {
    return this.#records("tasks.id = ?", id)[0];
  }

  /** In queue order. With `limit`, of each state the next queued or the newest others. */
  list(states: State[], { projectId, limit }: { projectId?: number; limit?: number } = {}): TaskRecord[] {
    const where = `state = @state ${inProject(projectId)}`;
    const read = (state: State) => {
      const order = `ORDER BY position ${state === "queued" ? "" : "DESC"} LIMIT @limit`;
      return this.#records(`${where} ${order}`, { state, projectId, limit: limit ?? -1 });
    };
    return [...new Set(states)].flatMap(read).sort(byPosition);
  }

  /** Those of `ids` that exist, in queue order. */
  findAll(ids: number[]): TaskRecord[] {
    const found = this.#records("tasks.id IN (SELECT value FROM json_each(?))", JSON.stringify(ids));
    return found.sort(byPosition);
  }

  /** In queue order. */
  ids(states: State[], projectId?: number): number[] {
    const where = `state IN (SELECT value FROM json_each(@states)) ${inProject(projectId)}`;
    const sql = `SELECT id FROM tasks WHERE ${where} ORDER BY position`;
    return this.#db
      .sql<number>(sql)
      .pluck()
      .all({ states: JSON.stringify(states), projectId });
  }

  /** A project's queued tasks in order, read only as far as the caller goes. */
  *candidates(projectId: number): Iterable<Link> {
    const sql = `${SELECT_LINK} WHERE projectId = ? AND state = 'queued' ORDER BY position`;
    for (const json of this.#db.sql<string>(sql).pluck().iterate(projectId)) yield JSON.parse(json);
  }

  link(id: number | null): Link | undefined {
    return id === null ? undefined : this.#read<Link>(`${SELECT_LINK} WHERE id = ?`, id)[0];
  }

  successors(id: number): Link[] {
    return this.#read(`${SELECT_LINK} WHERE after = ? ORDER BY position`, id);
  }

  /** The earliest start time of a queued task that is later than `now`. */
  nextStartAfter(now: string): string | null {
    const sql = "SELECT min(notBefore) FROM tasks INDEXED BY tasks_by_start WHERE state = 'queued' AND notBefore > ?";
    return this.#db.sql<string | null>(sql).pluck().get(now) ?? null;
  }

  beingLanded(): TaskRecord[] {
    return this.#records("landing IS NOT NULL");
  }

  /** The branches that hold the work of a landed task. */
  listLandedTargets(): Pick<TaskRecord, "root" | "target">[] {
    const sql = "SELECT DISTINCT root, target FROM tasks INDEXED BY tasks_by_landed_target WHERE brought IS NOT NULL";
    return this.#db.sql<Pick<TaskRecord, "root" | "target">>(sql).all();
  }

  /** The tasks whose landing changed `target` in the repository at `root`. */
  listLanded({ root, target }: Pick<TaskRecord, "root" | "target">, limit = -1): { id: number; landed: string }[] {
    const sql = "SELECT id, landed FROM tasks WHERE root = ? AND target = ? AND brought IS NOT NULL LIMIT ?";
    return this.#db.sql<{ id: number; landed: string }>(sql).all(root, target, limit);
  }

  /** Done and not landed. */
  countUnlanded(projectId?: number): number {
    const sql =
      projectId === undefined
        ? "SELECT unlanded FROM counts WHERE state = 'done'"
        : "SELECT count(*) FROM tasks INDEXED BY tasks_to_land WHERE projectId = @projectId AND state = 'done' AND landed IS NULL";
    return Number(this.#db.sql(sql).pluck().get({ projectId }));
  }

  /** How many tasks are queued with each choice of agent and judge. */
  queuedByAgent(): (Pick<TaskRecord, "agent" | "judge"> & { count: number })[] {
    const sql = "SELECT agent, judge, count(*) AS count FROM tasks WHERE state = 'queued' GROUP BY agent, judge";
    return this.#db.sql<ReturnType<Tasks["queuedByAgent"]>[number]>(sql).all();
  }

  withStoredWait(): TaskRecord[] {
    return this.#records("wait IS NOT NULL");
  }

  /** What an earlier daemon left unfinished. A parked task whose turn could not be saved waits for `retry`. */
  stale(): number[] {
    const sql = `SELECT id FROM tasks WHERE state = 'running' UNION SELECT id FROM tasks WHERE unpublished UNION
      SELECT taskId FROM turns CROSS JOIN tasks ON tasks.id = taskId
      WHERE unsavedIn IS NOT NULL AND (state <> 'parked' OR outcome IS NULL)`;
    return this.#db.sql<number>(sql).pluck().all();
  }

  counts(): Record<State, number> {
    const rows = this.#db.sql<[State, number]>("SELECT state, count FROM counts").raw().all();
    return Object.fromEntries(rows) as Record<State, number>;
  }

  isAtAttempt(id: number, attempt: number): boolean {
    return this.#db.sql("SELECT 1 FROM tasks WHERE id = ? AND attempt = ?").get(id, attempt) !== undefined;
  }

  /** Writes only if the task still has every value in `guard`, and says whether it did. */
  update(id: number, fields: TaskFields, guard: Partial<Pick<TaskRecord, "state" | "attempt" | "head">> = {}): boolean {
    const [row, where] = [encode(fields.head ? { unpublished: 1, ...fields } : fields), { id, ...guard }];
    const equal = (columns: object) => Object.keys(columns).map((name) => `${name} = ?`);
    const sql = `UPDATE tasks SET ${equal(row)} WHERE ${equal(where).join(" AND ")}`;
    this.#db.touch("task", id);
    return this.#db.sql(sql).run(...Object.values(row), ...Object.values(where)).changes === 1;
  }

  /** Puts a task just before or after another one. */
  move(id: number, side: "before" | "after", other: number): void {
    const from = this.#db.sql<number>("SELECT position FROM tasks WHERE id = ?").pluck().get(other) ?? 0;
    const position = side === "before" ? from : from + 1;
    this.#db.sql("UPDATE tasks SET position = position + 1 WHERE position >= ?").run(position);
    this.#db.sql("UPDATE tasks SET position = ? WHERE id = ?").run(position, id);
    this.#db.touch("task", id);
  }

  #records(where: string, ...values: unknown[]): TaskRecord[] {
    return this.#read(`${this.#select} WHERE ${where}`, ...values);
  }

  #read<T>(sql: string, ...values: unknown[]): T[] {
    return this.#db
      .sql<string>(sql)
      .pluck()
      .all(...values)
      .map((json) => JSON.parse(json));
  }
}

const byPosition = (a: TaskRecord, b: TaskRecord) => a.position - b.position;

const inProject = (id: number | undefined) => (id === undefined ? "" : "AND projectId = @projectId");

const END = "(SELECT coalesce(max(position), 0) + 1 FROM tasks)";
