import type * as z from "zod";
import { agentMethods } from "./methods/agent.ts";
import { batchMethods } from "./methods/batch.ts";
import { daemonMethods } from "./methods/daemon.ts";
import { landingMethods } from "./methods/landing.ts";
import { preflightMethods } from "./methods/preflight.ts";
import { queueMethods } from "./methods/queue.ts";
import { reportMethods } from "./methods/report.ts";
import { scheduleMethods } from "./methods/schedule.ts";
import { taskMethods } from "./methods/task.ts";

/** Every method of the daemon. `watch.sock` serves only those whose access is `read`. */
export const methods = {
  ...daemonMethods,
  ...agentMethods,
  ...queueMethods,
  ...taskMethods,
  ...batchMethods,
  ...scheduleMethods,
  ...preflightMethods,
  ...landingMethods,
  ...reportMethods,
};

export type MethodName = keyof typeof methods;
export type Params<Name extends MethodName> = z.infer<(typeof methods)[Name]["params"]>;
export type Result<Name extends MethodName> = z.infer<(typeof methods)[Name]["result"]>;
