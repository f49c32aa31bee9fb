import type { Handler } from "../handler.ts";

export const shutdown: Handler<"daemon.shutdown"> = (_, { queue, shutDown }, { answered }) => {
  answered.then(shutDown);
  return { pid: process.pid, running: queue.slots.size };
};
