/** Keeps the end of a stream of any length in bounded memory. */
export class Tail {
  #text = "";
  #dropped = false;
  readonly maxLength: number;

  constructor(maxLength: number) {
    this.maxLength = maxLength;
  }

  add(piece: string): void {
    this.#text += piece;
    if (this.#text.length <= 2 * this.maxLength) return;
    this.#text = this.#text.slice(-this.maxLength);
    this.#dropped = true;
  }

  get truncated(): boolean {
    return this.#dropped || this.#text.length > this.maxLength;
  }

  /** At most `maxLength` characters, from the start of a line unless the last line alone is longer. */
  get text(): string {
    const end = this.#text.slice(-this.maxLength);
    return this.truncated ? end.replace(/^[^\n]*\n(?=[\s\S])/, "") : end;
  }
}
