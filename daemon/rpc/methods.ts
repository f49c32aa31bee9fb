import type { MethodName } from "../../shared/methods.ts";
import type { Handler } from "./handler.ts";
import { accept } from "./methods/accept.ts";
import { add } from "./methods/add.ts";
import { addAgent, installAgent, listAgents, testAgents } from "./methods/agent.ts";
import { batchHandlers } from "./methods/batch.ts";
import { diff } from "./methods/diff.ts";
import { discard } from "./methods/discard.ts";
import { discover } from "./methods/discover.ts";
import { doctor } from "./methods/doctor.ts";
import { edit } from "./methods/edit.ts";
import { feedback } from "./methods/feedback.ts";
import { gc } from "./methods/gc.ts";
import { get } from "./methods/get.ts";
import { inspect } from "./methods/inspect.ts";
import { landingHandlers } from "./methods/landing.ts";
import { getMany, ids, list } from "./methods/list.ts";
import { log } from "./methods/log.ts";
import { move } from "./methods/move.ts";
import { pause, resume } from "./methods/pause.ts";
import { preflightHandlers } from "./methods/preflight.ts";
import { reportHandlers } from "./methods/report.ts";
import { restore } from "./methods/restore.ts";
import { retry } from "./methods/retry.ts";
import { rewind } from "./methods/rewind.ts";
import { scheduleHandlers } from "./methods/schedule.ts";
import { shutdown } from "./methods/shutdown.ts";
import { status } from "./methods/status.ts";
import { stop } from "./methods/stop.ts";
import { timeline } from "./methods/timeline.ts";
import { watchQueue, watchTask } from "./methods/watch.ts";

export const handlers: { [Name in MethodName]: Handler<Name> } = {
  "daemon.status": status,
  "daemon.shutdown": shutdown,
  "daemon.doctor": doctor,
  "agent.list": listAgents,
  "agent.add": addAgent,
  "agent.install": installAgent,
  "agent.test": testAgents,
  "daemon.gc": gc,
  "rpc.discover": discover,
  "project.inspect": inspect,
  "queue.pause": pause,
  "queue.resume": resume,
  "queue.watch": watchQueue,
  "task.add": add,
  "task.edit": edit,
  "task.move": move,
  "task.list": list,
  "task.ids": ids,
  "task.getMany": getMany,
  "task.get": get,
  "task.log": log,
  "task.watch": watchTask,
  "task.diff": diff,
  "task.timeline": timeline,
  "task.feedback": feedback,
  "task.retry": retry,
  "task.stop": stop,
  "task.accept": accept,
  "task.rewind": rewind,
  "task.discard": discard,
  "task.restore": restore,
  ...batchHandlers,
  ...scheduleHandlers,
  ...preflightHandlers,
  ...landingHandlers,
  ...reportHandlers,
};
