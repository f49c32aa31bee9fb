import { spansOf, type Text } from "./text.ts";
import { columnsOf, widthOf } from "./width.ts";

export interface Margins {
  /** What starts every line. */
  margin?: Text;
  /** What starts the first line instead. */
  first?: Text;
}

/**
 * Lays out text that arrives in pieces, behind a margin, breaking lines between words.
 * A word that is too long for a line stays whole, so that a path can be copied.
 */
export class Flow {
  readonly #margin: Text;
  /** What an empty line keeps of the margin. */
  readonly #bareMargin: Text;
  #nextMargin: Text;
  /** Null until the line has its margin. */
  #column: number | null = null;
  #gap = "";
  readonly #width: number;

  constructor(width: number, { margin = "", first = margin }: Margins = {}) {
    this.#width = width;
    this.#margin = margin;
    this.#bareMargin = spansOf(margin).some(({ text }) => /\S/.test(text)) && margin;
    this.#nextMargin = first;
  }

  add(text: Text): Text {
    const laid: Text[] = [];
    const breaks = this.#width === Infinity ? /(\n)/ : /(\n| +)/;
    for (const span of spansOf(text)) {
      for (const piece of span.text.replaceAll("\t", "    ").split(breaks)) {
        if (piece === "\n") laid.push(this.#column === null && this.#bareMargin, this.#breakLine());
        else if (/^ *$/.test(piece)) this.#gap += piece;
        else laid.push(this.#makeRoom(piece), { ...span, text: this.#takeGap() + piece });
      }
    }
    return laid;
  }

  /** Ends the last line, unless it has ended. */
  end(): Text {
    return this.#column !== null && this.#breakLine();
  }

  #makeRoom(word: string): Text {
    const columns = this.#width === Infinity ? 0 : columnsOf(word);
    const overflows =
      this.#column !== null && this.#gap !== "" && this.#column + this.#gap.length + columns > this.#width;
    const lineBreak = overflows && this.#breakLine();
    const margin = this.#column === null && this.#nextMargin;
    this.#column = (this.#column ?? widthOf(margin)) + this.#gap.length + columns;
    this.#nextMargin = this.#margin;
    return [lineBreak, margin];
  }

  #takeGap(): string {
    const gap = this.#gap;
    this.#gap = "";
    return gap;
  }

  #breakLine(): Text {
    this.#column = null;
    this.#gap = "";
    return "\n";
  }
}

/** Whole text, wrapped to `width`, with its last line ended. */
export function paragraph(text: Text, width: number, margins?: Margins): Text {
  const flow = new Flow(width, margins);
  return [flow.add(text), flow.end()];
}

/** A paragraph behind a bullet or a name, with its later lines under its first word. */
export const hanging = (lead: Text, text: Text, width: number) =>
  paragraph(text, width, { first: lead, margin: " ".repeat(widthOf(lead)) });
