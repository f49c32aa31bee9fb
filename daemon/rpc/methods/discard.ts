import type { Handler } from "../handler.ts";

export const discard: Handler<"task.discard"> = ({ id }, { queue, runner }) => {
  const task = runner.disk.writeWithReserve(() => queue.transition(queue.get(id, "discard"), { state: "discarded" }));
  runner.stop(id);
  return task;
};
