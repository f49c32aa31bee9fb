import type { Handler } from "../handler.ts";

export const get: Handler<"task.get"> = async ({ id }, { queue, runner }) => {
  if (queue.get(id).landed) await runner.landedMonitor.waitUntilIdle();
  return queue.describe(queue.get(id));
};
