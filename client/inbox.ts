/** Keeps what is put in until its one reader takes it. Node's `events.on` does the same, but a browser has none. */
export class Inbox<Item> implements AsyncIterable<Item> {
  #items: Item[] = [];
  #ended = false;
  #wake = () => {};

  put(item: Item): void {
    if (this.#ended) return;
    this.#items.push(item);
    this.#wake();
  }

  /** The reader still gets what was put in before. */
  end(): void {
    this.#ended = true;
    this.#wake();
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Item> {
    try {
      while (this.#items.length > 0 || !this.#ended) {
        if (this.#items.length === 0) await new Promise<void>((resolve) => (this.#wake = resolve));
        yield* this.#items.splice(0);
      }
    } finally {
      this.#ended = true;
    }
  }
}
