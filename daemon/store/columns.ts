import type { Database } from "./database.ts";

type Row = Record<string, unknown>;

const JSON_COLUMNS = [
  "wait",
  "landing",
  "brought",
  "reason",
  "checks",
  "allowTestChanges",
  "allowBaseFailures",
  "usage",
  "spend",
  "spent",
  "caveats",
  "attachments",
  "withheld",
  "unmergedWork",
  "unmarkedConflicts",
  "evidence",
  "criteria",
];

const TURNS = `SELECT json_group_array(json_object(
    'n', n, 'purpose', purpose, 'outcome', outcome, 'cause', cause, 'detail', detail, 'commit', "commit",
    'message', message, 'intents', json(intents), 'startedAt', startedAt, 'endedAt', endedAt
  ) ORDER BY n) FROM turns WHERE taskId = tasks.id AND unsavedIn IS NULL`;

const pairs = (columns: readonly string[]) =>
  columns.map((name) => `'${name}', ${JSON_COLUMNS.includes(name) ? "json" : ""}(tasks."${name}")`).join();

/** Selects each task as one JSON text, which is read in half the time of a row of many columns. */
export const selectColumns = (columns: readonly string[]) => `SELECT json_object(${pairs(columns)}) FROM tasks`;

/** The same for all columns, with the task's project and turns. */
export function selectWhole(db: Database): string {
  const columns = db.sql<string>("SELECT name FROM pragma_table_info('tasks')").pluck().all();
  return `SELECT json_object(${pairs(columns)}, 'project', projects.folder, 'turns', json((${TURNS})))
    FROM tasks CROSS JOIN projects ON projects.id = projectId`;
}

/** The values to store for those of `fields` that are given. */
export function encode(fields: Row): Row {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  return Object.fromEntries(
    given.map(([name, value]) => [name, value !== null && JSON_COLUMNS.includes(name) ? JSON.stringify(value) : value]),
  );
}
