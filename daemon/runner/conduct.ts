import type { Task } from "../../shared/task.ts";
import { secretsOf } from "../agents/agents.ts";
import { formatDuration } from "../config/duration.ts";
import { Deadline } from "../process/deadline.ts";
import { startOf } from "../queue/chains.ts";
import type { TaskRecord } from "../store/tasks.ts";
import type { Pool } from "../workspace/pool.ts";
import { allowanceOf } from "./allowance.ts";
import { explain } from "./attempt.ts";
import type { DiskGuard } from "./disk.ts";
import type { Ending } from "./endings.ts";
import { finish } from "./finish.ts";
import type { HoldKeeper } from "./holds.ts";
import { StoredJournal } from "./journal.ts";
import type { LandedMonitor } from "./landed-monitor.ts";
import type { Parts } from "./parts.ts";
import { type Attempt, Interruption } from "./ports.ts";
import { scrub } from "./scrub.ts";

export type Plan = (attempt: Attempt) => Promise<Ending>;

/** Sees one attempt from its ports to its stored ending. Rejects only if that cannot be written. */
export async function conduct(
  parts: Parts & { pool: Pool; holds: HoldKeeper; disk: DiskGuard; landedMonitor: LandedMonitor },
  task: TaskRecord,
  plan: Plan,
  controller: AbortController,
): Promise<Task> {
  const { store, queue, paths, log, pool, disk } = parts;
  const config = parts.config.current;
  // The user may have just reset the predecessor off the target.
  const predecessor = store.tasks.link(task.after);
  if (predecessor?.landed) await parts.landedMonitor.verify(predecessor);
  const attempt: Attempt = {
    task,
    start: startOf(task, store.tasks.link(task.after)),
    config,
    paths,
    pool,
    folder: queue.folderOf(task),
    journal: new StoredJournal(store, queue, task, secretsOf(config)),
    allowance: allowanceOf(parts, parts.holds, task.id),
    signal: controller.signal,
    isDiskFull: () => disk.check(task.root),
    scrub: (text) => scrub(text, config, paths, task.root),
  };
  const feedbackSeen = store.messages.newestPendingFeedback(task.id);
  const clock = new Deadline(config.task_timeout - task.workedMs, () => {
    controller.abort(new Interruption("timeout", `The task used up its ${formatDuration(config.task_timeout)}`));
  });

  let workedMs = 0;
  const ending = await plan(attempt)
    .catch(async (error): Promise<Ending> => {
      if (disk.explains(error, task.root) || attempt.isDiskFull()) return { state: "queued" };
      const ending = await explain(attempt, error);
      const isInternal = ending.state === "parked" && ending.reason.code === "internal";
      if (isInternal) log.error({ task: task.id, err: error }, "attempt failed");
      return ending;
    })
    .finally(() => {
      workedMs = clock.cancel();
    });

  // Before the transition, so that a task which is queued again is not said to wait for its own slot.
  queue.slots.delete(task.id);
  if (controller.signal.aborted) disk.check(task.root);
  const after = finish(parts, attempt, ending, { workedMs, feedbackSeen });
  log.info({ task: task.id, attempt: task.attempt, state: after.state, reason: after.reason?.code }, "attempt ended");
  return after;
}
