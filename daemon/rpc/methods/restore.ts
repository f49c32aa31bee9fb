import { parked } from "../../runner/endings.ts";
import type { Handler } from "../handler.ts";

export const restore: Handler<"task.restore"> = async ({ id }, { queue, runner }) => {
  queue.get(id, "restore");
  await runner.ended(id);
  return queue.transition(queue.get(id, "restore"), parked(id, "stopped", "You restored it after a discard."));
};
