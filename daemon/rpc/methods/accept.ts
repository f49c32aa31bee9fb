import { withheldCaveats } from "../../gate/decide.ts";
import { takeOver } from "../../runner/takeover.ts";
import type { Handler } from "../handler.ts";

export const accept: Handler<"task.accept"> = async ({ id }, daemon) => {
  const { task } = await takeOver(daemon, id, "accept");
  const message = `You accepted it by hand while it was parked as ${task.reason?.code}. The gate did not pass it.`;
  return daemon.queue.transition(task, {
    state: "done",
    caveats: [{ code: "accepted", message }, ...withheldCaveats(task)],
  });
};
