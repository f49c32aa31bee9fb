import type { TaskEvent } from "../../../shared/events.ts";
import { Flow } from "../terminal/flow.ts";
import { dim, plain, type Style, type Text } from "../terminal/text.ts";
import { entry, type ToolCall } from "./entry.ts";
import type { Layout } from "./fold.ts";
import { planUpdate, type Step } from "./plan.ts";

type Piece = Extract<TaskEvent, { type: "text" | "reasoning" | "output" }>;

interface Stream {
  kind: string;
  flow: Flow;
  style: Style;
  /** The end of the last piece, whose layout depends on the next. */
  held: string;
}

/** The longest start of a word that is held back, so that a script without spaces still streams. */
const WORD = 30;

/**
 * Turns a task's events into text, one at a time, for `attach` and `log` alike.
 * Every line of an agent's is indented, so that it cannot pass for one of xone's.
 */
export class Transcript {
  #stream: Stream | null = null;
  readonly #openCalls = new Map<string, ToolCall>();
  #lastCallId: string | null = null;
  #plan: Step[] = [];
  readonly #layout: Layout;

  constructor(layout: Layout) {
    this.#layout = layout;
  }

  add(event: TaskEvent): Text {
    if (event.type === "text" || event.type === "reasoning" || event.type === "output") return this.#extend(event);

    let farCall: ToolCall | undefined;
    if (event.type === "tool-call") this.#openCalls.set(event.callId, event);
    if (event.type === "tool-result") {
      if (event.callId !== this.#lastCallId) farCall = this.#openCalls.get(event.callId);
      this.#openCalls.delete(event.callId);
    }
    const text =
      event.type === "plan" ? planUpdate(event.steps, this.#plan, this.#layout) : entry(event, this.#layout, farCall);
    if (event.type === "plan") this.#plan = event.steps;
    // A checkpoint, say, is not shown and must not break a line of the stream.
    if (!text) return null;
    this.#lastCallId = event.type === "tool-call" ? event.callId : null;
    return [this.end(), text];
  }

  /** Ends the line that a stream left open. */
  end(): Text {
    const stream = this.#stream;
    this.#stream = null;
    return stream && [stream.flow.add(stream.style(stream.held)), stream.flow.end()];
  }

  #extend(piece: Piece): Text {
    // A judge's message is its verdict as JSON, which the next event gives in words.
    if (piece.by === "judge" && piece.type !== "reasoning" && !this.#layout.full) return null;
    const isProse = piece.type !== "output";
    const kind = `${piece.by} ${isProse ? piece.type : piece.stream}`;
    const ended = this.#stream?.kind !== kind && this.end();
    const { width } = this.#layout;
    const aside = isProse ? piece.type === "reasoning" : piece.stream === "stderr";
    this.#stream ??= { kind, flow: new Flow(width, { margin: "  " }), style: aside ? dim : plain, held: "" };
    this.#lastCallId = null;

    const text = (this.#stream.held + piece.text).replaceAll("\r\n", "\n");
    // A program's last word is not held back, since it may print no more for a long time.
    this.#stream.held = unfinishedEnd(text, isProse && width !== Infinity);
    const ready = text.slice(0, text.length - this.#stream.held.length);
    // A progress bar redraws its line. Here each drawing gets a line of its own.
    return [ended, this.#stream.flow.add(this.#stream.style(isProse ? ready : ready.replaceAll("\r", "\n")))];
  }
}

/** Half a word cannot be wrapped, and a carriage return may be half a line end. */
function unfinishedEnd(text: string, wholeWords: boolean): string {
  const word = text.slice(-WORD - 1).match(/[^ \t\n]*$/)?.[0] ?? "";
  if (wholeWords && word.length <= WORD) return word;
  return text.endsWith("\r") ? "\r" : "";
}
