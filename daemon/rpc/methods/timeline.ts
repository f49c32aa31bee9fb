import type { Handler } from "../handler.ts";

export const timeline: Handler<"task.timeline"> = ({ id }, { store, queue }) => store.points.list(queue.get(id).id);
