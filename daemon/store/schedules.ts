import type { Schedule } from "../../shared/methods/schedule.ts";
import type { Params } from "../../shared/methods.ts";
import type { Database } from "./database.ts";

export interface ScheduleRecord extends Pick<Schedule, "id" | "cron" | "tz" | "dueAt" | "lastTask" | "skipped"> {
  /** What each run adds. */
  wish: Params<"task.add"> & { onto: string };
}

type Row = Pick<ScheduleRecord, "id" | "dueAt"> & { json: string };

const decode = ({ json, ...columns }: Row): ScheduleRecord => ({ ...JSON.parse(json), ...columns });

export class StoredSchedules {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  insert({ dueAt, ...rest }: Omit<ScheduleRecord, "id">): ScheduleRecord {
    const sql = "INSERT INTO schedules (dueAt, json) VALUES (?, ?) RETURNING *";
    return decode(this.#db.sql(sql).get(dueAt, JSON.stringify(rest)) as Row);
  }

  all(): ScheduleRecord[] {
    return this.#db.sql<Row>("SELECT * FROM schedules ORDER BY id").all().map(decode);
  }

  /** Writes only if the schedule is still there and still due at `wasDueAt`, and says whether it did. */
  update({ id, dueAt, ...rest }: ScheduleRecord, wasDueAt: string | null): boolean {
    const sql = "UPDATE schedules SET dueAt = ?, json = ? WHERE id = ? AND dueAt IS ?";
    return this.#db.sql(sql).run(dueAt, JSON.stringify(rest), id, wasDueAt).changes === 1;
  }

  delete(id: number): ScheduleRecord | undefined {
    const row = this.#db.sql<Row>("DELETE FROM schedules WHERE id = ? RETURNING *").get(id);
    return row && decode(row);
  }
}
