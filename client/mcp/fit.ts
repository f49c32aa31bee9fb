/** The characters of one answer: some thousands of tokens. */
export const ROOM = 16_000;

export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length)}… [${text.length - length} more characters]`;
}

/** As many of the first items as fit in `room`, and at least one. */
export function fitting<Item>(items: Item[], room: number): Item[] {
  let left = room;
  const over = items.findIndex((item) => {
    left -= JSON.stringify(item).length + 1;
    return left < 0;
  });
  return over < 0 ? items : items.slice(0, Math.max(over, 1));
}
