import { stopped } from "../../runner/endings.ts";
import type { Handler } from "../handler.ts";

export const stop: Handler<"task.stop"> = async ({ id }, { store, queue, runner }) => {
  if (queue.get(id, "stop").state === "running") {
    try {
      // Stored first, so that a crash from here on does not resume the task.
      store.write(() => store.tasks.update(id, { stopping: 1 }));
    } catch (error) {
      // The agent may be what fills the disk.
      if (!runner.disk.explains(error)) throw error;
    }
    runner.stop(id);
    await runner.ended(id);
  }
  const task = queue.get(id);
  if (task.state !== "queued" && task.state !== "running") return queue.describe(task);
  runner.disk.check();
  return runner.disk.writeWithReserve(() => queue.transition(task, stopped(task, queue.diskFault)));
};
