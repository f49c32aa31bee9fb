import type { Handler } from "../handler.ts";

export const log: Handler<"task.log"> = ({ id, ...range }, { store, queue }) => {
  queue.get(id);
  const after = store.events.cursor(id, range);
  const events = store.events.page(id, after).map((json) => JSON.parse(json));
  return { events, more: after + events.length < store.events.lastSeq(id) };
};
