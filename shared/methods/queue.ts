import * as z from "zod";
import { Status } from "../status.ts";
import { State, Task } from "../task.ts";
import { id, method, path } from "./params.ts";

export const queueMethods = {
  "queue.pause": method(
    "write",
    "Start no more tasks, in the queue or in one project. Running tasks go on",
    { project: path.optional() },
    Status,
  ),
  "queue.resume": method(
    "write",
    "Start tasks again, in one project or everywhere. Everywhere also ends the holds",
    { project: path.optional() },
    Status,
  ),
  "queue.watch": method(
    "read",
    "Return a snapshot, then send each change as a queue.event notification",
    {
      ids: z.array(id).optional().describe("Only these tasks, in the snapshot and after it"),
      state: z.array(State).optional().describe("The states in the snapshot. Default: all but discarded"),
    },
    z.object({ tasks: z.array(Task) }),
  ),
};
