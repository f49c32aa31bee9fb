import { harmlessJson } from "../../harmless.ts";
import { paint, type Text } from "./text.ts";

/** One of the two output streams. Node opens a stream when it is first named, so this names it late. */
class Screen {
  readonly #name: "stdout" | "stderr";

  constructor(name: "stdout" | "stderr") {
    this.#name = name;
  }

  get isTerminal(): boolean {
    return process[this.#name].isTTY === true;
  }

  /** The cursor can be moved, and colours shown. */
  get isCapable(): boolean {
    return this.isTerminal && process.env.TERM !== "dumb";
  }

  /** Nothing is wrapped or cut for a pipe or a file. */
  get width(): number {
    return this.isTerminal ? process[this.#name].columns || 80 : Infinity;
  }

  paint(text: Text): string {
    return paint(text, this.isCapable && !process.env.NO_COLOR);
  }

  write(...text: Text[]): void {
    this.writeRaw(this.paint(text));
  }

  /** For what is already safe, or is not going to a terminal. */
  writeRaw(data: string | Buffer): void {
    const stream = process[this.#name];
    if (stream.listenerCount("error") === 0) stream.on("error", endOnWriteError);
    if (data.length > 0) stream.write(data);
  }
}

export const stdout = new Screen("stdout");
export const stderr = new Screen("stderr");

/** A reader that has left, such as `head`, has all that it wanted. */
function endOnWriteError(error: NodeJS.ErrnoException): never {
  if (error.code === "EPIPE") process.exit();
  process.stderr.write(`Error: The output could not be written (${error.code}).\n`);
  process.exit(1);
}

export function printJson(value: unknown): void {
  stdout.writeRaw(`${harmlessJson(value, stdout.isTerminal ? 2 : undefined)}\n`);
}

/** Prints one array that comes in parts, none of them empty. */
export async function printJsonArray(parts: AsyncIterable<unknown[]>): Promise<void> {
  const pieces: Buffer[] = [];
  for await (const part of parts)
    pieces.push(Buffer.from((pieces.length > 0 ? "," : "") + harmlessJson(part).slice(1, -1)));
  // Only now, so that an error on the way is not printed in the middle of it.
  for (const piece of ["[", ...pieces, "]\n"]) stdout.writeRaw(piece);
}

export function printJsonLines(values: unknown[]): void {
  stdout.writeRaw(values.map((value) => `${harmlessJson(value)}\n`).join(""));
}
