import type { TaskEvent } from "../../../../shared/events.ts";
import { isWorthShowing } from "../../../transcript.ts";

export type Of<Type extends TaskEvent["type"]> = Extract<TaskEvent, { type: Type }>;

type Piece = Of<"text" | "reasoning" | "output">;

/** One block of a transcript: an event, the joined pieces of a stream, or a tool call with its result. */
export type Row = (
  | Exclude<TaskEvent, { type: "tool-call" | "tool-result" | "usage" | "cost" }>
  | (Of<"tool-call"> & { result?: Of<"tool-result"> })
) & {
  /** Tells apart the rows that one long piece was split into. */
  part?: number;
};

/** A stream is drawn a row at a time, so no row may grow without end. Prose is left whole for longer, for its Markdown. */
const ROW_LENGTH = { output: 2000, text: 16_000, reasoning: 16_000 };

const kindOf = (piece: Piece) => `${piece.by} ${piece.type === "output" ? piece.stream : piece.type}`;

const isPiece = (row: Row | undefined): row is Piece => row !== undefined && row.type in ROW_LENGTH;

/** Turns events into rows. A row that changes is replaced, so one that is the same object need not be drawn again. */
export class Rows {
  readonly all: Row[] = [];
  /** About how many characters the rows hold. */
  size = 0;
  readonly #openCalls = new Map<string, number>();

  add(event: TaskEvent): void {
    this.size += 100 + ("text" in event ? event.text.length : 0);
    const last = this.all.at(-1);
    switch (event.type) {
      case "text":
      case "reasoning":
      case "output":
        // A judge's message is its verdict as JSON, which a later event gives in words.
        if (event.by !== "judge" || event.type === "reasoning") this.#extend(event);
        return;
      case "tool-call":
        this.#openCalls.set(event.callId, this.all.push(event) - 1);
        return;
      case "tool-result":
        this.#answer(event);
        return;
      case "check":
      case "plan":
        if (last?.type === (event.type === "plan" ? "plan" : "check-start")) this.all.pop();
        break;
      case "usage":
      case "cost":
        return;
    }
    if (isWorthShowing(event)) this.all.push(event);
  }

  #answer(result: Of<"tool-result">): void {
    const index = this.#openCalls.get(result.callId) ?? this.all.length;
    this.#openCalls.delete(result.callId);
    const call = this.all[index];
    // Its call may lie before the first event that was read.
    this.all[index] =
      call?.type === "tool-call"
        ? { ...call, result }
        : { ...result, type: "tool-call", tool: "tool", title: "", result };
  }

  #extend(piece: Piece): void {
    const last = this.all.at(-1);
    const joins = isPiece(last) && kindOf(last) === kindOf(piece);
    if (joins) this.all.pop();
    let row: Piece & { part?: number } = joins ? { ...last, text: last.text + piece.text } : piece;
    const room = ROW_LENGTH[piece.type];
    while (row.text.length > room) {
      const end = row.text.lastIndexOf("\n", room - 1) + 1 || room;
      this.all.push({ ...row, text: row.text.slice(0, end) });
      row = { ...piece, part: (row.part ?? 0) + 1, text: row.text.slice(end) };
    }
    this.all.push(row);
  }
}
