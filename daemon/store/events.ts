import type { EventBody } from "../../shared/events.ts";
import { KB } from "../../shared/limits.ts";
import type { Database } from "./database.ts";

const PAGE_LENGTH = 64 * KB;

/** Transcripts. An event is stored as the JSON that watchers get, so sending it parses nothing. */
export class Events {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  append(taskId: number, body: EventBody): void {
    const seq = this.lastSeq(taskId) + 1;
    const json = JSON.stringify({ taskId, seq, at: new Date().toISOString(), ...body });
    this.#db.sql("INSERT INTO events VALUES (?, ?, ?)").run(taskId, seq, json);
    this.#db.touch("transcript", taskId);
  }

  lastSeq(taskId: number): number {
    return this.#db.sql<number | null>("SELECT max(seq) FROM events WHERE taskId = ?").pluck().get(taskId) ?? 0;
  }

  /** The seq to read after, for a reader that has seen `after` and wants no more than the `tail` of what is stored. */
  cursor(
    taskId: number,
    { after = 0, tail, tailBytes }: { after?: number; tail?: number; tailBytes?: number },
  ): number {
    const cursor = tail === undefined ? after : Math.max(after, this.lastSeq(taskId) - tail);
    if (tailBytes === undefined) return cursor;
    let room = tailBytes;
    const sql = "SELECT seq, octet_length(json) FROM events WHERE taskId = ? AND seq > ? ORDER BY seq DESC";
    for (const [seq, bytes] of this.#db.sql<[number, number]>(sql).raw().iterate(taskId, cursor)) {
      if (room <= 0) return seq;
      room -= bytes;
    }
    return cursor;
  }

  /** The events that follow `after`, until they fill a page. */
  page(taskId: number, after: number, pageLength = PAGE_LENGTH): string[] {
    const page: string[] = [];
    let length = 0;
    const sql = "SELECT json FROM events WHERE taskId = ? AND seq > ? ORDER BY seq";
    for (const json of this.#db.sql<string>(sql).pluck().iterate(taskId, after)) {
      page.push(json);
      length += json.length;
      if (length >= pageLength) break;
    }
    return page;
  }
}
