import type { Database } from "./database.ts";

/** Something that the agent is to be told. */
export interface Message {
  id: number;
  /** The person's feedback, the gate's findings, a merge's conflicts, a nudge to go on, or a notice, which alone starts no turn. */
  kind: "feedback" | "findings" | "conflicts" | "nudge" | "notice";
  /** `sent` means that nobody knows whether it arrived. */
  status: "pending" | "sent" | "delivered";
  text: string;
  /** The names of the attachments that came with it. */
  attached: string[];
}

export class Messages {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  post(taskId: number, kind: Message["kind"], text: string, attached: string[] = []): void {
    const sql = "INSERT INTO messages (taskId, kind, text, attached) VALUES (?, ?, ?, ?)";
    this.#db.sql(sql).run(taskId, kind, text, JSON.stringify(attached));
  }

  /** In order: all the feedback, and whatever else is not known to have arrived. */
  list(taskId: number): Message[] {
    const sql = `SELECT id, kind, status, text, attached FROM messages
      WHERE taskId = ? AND (kind = 'feedback' OR status <> 'delivered') ORDER BY id`;
    const rows = this.#db.sql<Omit<Message, "attached"> & { attached: string }>(sql).all(taskId);
    return rows.map((row) => ({ ...row, attached: JSON.parse(row.attached) }));
  }

  /** The id of the newest feedback that no agent has been sent, or 0. */
  newestPendingFeedback(taskId: number): number {
    const sql = "SELECT max(id) FROM messages WHERE taskId = ? AND kind = 'feedback' AND status = 'pending'";
    return this.#db.sql<number | null>(sql).pluck().get(taskId) ?? 0;
  }

  mark(ids: number[], status: "sent" | "delivered"): void {
    const sql = "UPDATE messages SET status = ? WHERE id = ? AND status <> 'delivered'";
    for (const id of ids) this.#db.sql(sql).run(status, id);
  }

  confirmSent(taskId: number): void {
    this.#db.sql("UPDATE messages SET status = 'delivered' WHERE taskId = ? AND status = 'sent'").run(taskId);
  }

  /** Findings are about one commit, and would mislead once the person has gone back from it. */
  dropFindings(taskId: number): void {
    const sql = "DELETE FROM messages WHERE taskId = ? AND kind IN ('findings', 'conflicts') AND status <> 'delivered'";
    this.#db.sql(sql).run(taskId);
  }
}
