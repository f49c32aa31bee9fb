import { Refusal, type RefusalCode } from "../../shared/errors.ts";

const SHOWN = 10;

/** In a file, an option of `add` is a line. */
const asLines = (next: string) =>
  next
    .replace(/--(project|onto|agent|check|attach)\b(?: "…")?/g, 'a line "$1: …"')
    .replace("--no-check", '"check: none"');

/** A refusal that is about one line of a task file. */
export class Mistake extends Refusal {
  readonly line: number;

  constructor(line: number, cause: string, next: string, code: RefusalCode = "invalid") {
    super(code, cause, next);
    this.line = line;
  }
}

/** Gathers a file's mistakes, so that one round of edits can mend them all. A cause is named at its first line. */
export class Mistakes {
  readonly #found = new Map<string, Mistake>();
  readonly #file: string;

  constructor(file: string) {
    this.#file = file;
  }

  /** Undefined if `work` met a mistake. A refusal that names no line is put down to the one that `lineOf` gives. */
  async during<Value>(lineOf: (refusal: Refusal) => number, work: () => Value): Promise<Awaited<Value> | undefined> {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const { message, next, code } = error;
      const mistake = error instanceof Mistake ? error : new Mistake(lineOf(error), message, asLines(next), code);
      if (!this.#found.has(message)) this.#found.set(message, mistake);
      return undefined;
    }
  }

  refuseIfAny(): void {
    const all = [...this.#found.values()].sort((a, b) => a.line - b.line);
    const shown = all.slice(0, SHOWN);
    if (!all[0]) return;
    const lines = shown.map(({ line, message }) => `${this.#file}, line ${line}: ${message}`);
    if (all.length > SHOWN) lines.push(`There are ${all.length - SHOWN} more mistakes.`);
    const next = [...new Set(shown.map(({ next }) => next))].join("\n");
    throw new Refusal(all[0].code, [...lines, "Nothing was added."].join("\n"), next);
  }
}
