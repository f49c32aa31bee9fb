export type Group<Item> = [Item, ...Item[]];

/** In the order of each group's first item. Keys are compared as JSON. */
export function groupBy<Item>(items: Item[], keyOf: (item: Item) => unknown): Group<Item>[] {
  return [...Map.groupBy(items, (item) => JSON.stringify(keyOf(item))).values()] as Group<Item>[];
}
