import type { EventBody } from "../../shared/events.ts";
import { KB } from "../../shared/limits.ts";
import type { Usage } from "../../shared/task.ts";
import type { Store } from "../store/store.ts";
import type { TaskRecord } from "../store/tasks.ts";
import { redactAll, splitStream } from "./redact.ts";

/** The most text in one event of a stream. Each watcher that is behind holds at least one event in memory. */
const PIECE_LENGTH = 16 * KB;

type Piece = Extract<EventBody, { type: "text" | "reasoning" | "output" }>;

/** What an attempt adds to its task's transcript. No known secret gets in, even one that comes in pieces. */
export class Transcript {
  /** By stream. */
  readonly #held = new Map<string, Piece>();
  /** The last event, while it waits to be written. Pieces of its stream join it. */
  #waiting: EventBody | null = null;
  readonly #store: Store;
  readonly #owner: Pick<TaskRecord, "id" | "attempt">;
  readonly #secrets: string[];

  constructor(store: Store, owner: Pick<TaskRecord, "id" | "attempt">, secrets: string[]) {
    this.#store = store;
    this.#owner = owner;
    this.#secrets = secrets;
  }

  add(event: EventBody): void {
    if (!isPiece(event)) {
      this.endStreams();
      this.#keep(redactAll(event, this.#secrets));
      return;
    }
    const stream = streamOf(event);
    const { shown, held } = splitStream((this.#held.get(stream)?.text ?? "") + event.text, this.#secrets);
    this.#held.set(stream, { ...event, text: held });
    this.#keepPiece({ ...event, text: shown });
  }

  endStreams(): void {
    for (const piece of this.#held.values()) this.#keepPiece(piece);
    this.#held.clear();
  }

  #keepPiece(piece: Piece): void {
    for (const text of parts(piece.text)) {
      const last = this.#waiting;
      const continues = last && isPiece(last) && streamOf(last) === streamOf(piece);
      if (continues && last.text.length + text.length <= PIECE_LENGTH) last.text += text;
      else this.#keep({ ...piece, text });
    }
  }

  #keep(event: EventBody): void {
    const [store, owner] = [this.#store, this.#owner];
    this.#waiting = event;
    store.defer(() => {
      this.#waiting = null;
      if (!store.tasks.isAtAttempt(owner.id, owner.attempt)) return;
      store.events.append(owner.id, event);
      project(store, owner.id, event);
    });
  }
}

/** Never between the halves of a surrogate pair. */
function* parts(text: string): Iterable<string> {
  for (let start = 0; start < text.length;) {
    const isInPair = (text.codePointAt(start + PIECE_LENGTH - 1) ?? 0) > 0xffff;
    const end = start + PIECE_LENGTH - (isInPair ? 1 : 0);
    yield text.slice(start, end);
    start = end;
  }
}

function isPiece(event: EventBody): event is Piece {
  return event.type === "text" || event.type === "reasoning" || event.type === "output";
}

const streamOf = (piece: Piece) => `${piece.by} ${piece.type === "output" ? piece.stream : piece.type}`;

/** Keeps on the task what it shows of its transcript. */
function project(store: Store, id: number, event: EventBody): void {
  if (event.type === "stage") store.tasks.update(id, { stage: event.stage }, { state: "running" });
  if (event.type === "tool-call" && event.writes !== undefined && !event.by) store.turns.addIntent(id, event.writes);
  if (event.type === "usage") {
    const before = store.tasks.find(id)?.usage;
    const sum = (key: keyof Usage) => (before?.[key] ?? 0) + event[key];
    const usage = {
      input: sum("input"),
      output: sum("output"),
      cacheRead: sum("cacheRead"),
      cacheWrite: sum("cacheWrite"),
    };
    store.tasks.update(id, { usage });
  }
}
