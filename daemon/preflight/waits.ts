import { groupBy } from "../../shared/groups.ts";
import type { Finding } from "../../shared/status.ts";
import type { Waiting } from "../../shared/task.ts";
import { about } from "../doctor/finding.ts";
import { chainWaits } from "../queue/chains.ts";
import { type Conditions, ownWait, whyWaiting } from "../queue/scheduler.ts";
import type { Parts } from "../runner/parts.ts";
import type { TaskRecord } from "../store/tasks.ts";
import { named } from "./start.ts";

/** Why each task would wait if nothing were paused, since people pause the queue for a preflight. */
export function waitsOnceResumed({ store, queue }: Parts): (task: TaskRecord) => Waiting | null {
  const now = queue.conditions();
  const conditions: Conditions = {
    ...now,
    paused: false,
    projects: new Map([...now.projects].map(([id, project]) => [id, { ...project, paused: 0 }])),
    chainWait: chainWaits(
      (id) => store.tasks.link(id),
      (task) => ownWait(task, conditions),
    ),
  };
  return (task) => (task.state === "queued" ? whyWaiting(task, conditions) : null);
}

/** What in the queue itself would stop tasks. An agent's faults and holds are findings of that agent. */
export function checkQueue(tasks: TaskRecord[], parts: Parts): Finding[] {
  const { warning, fault } = about("queue");
  const { paused, projects, reviewWait } = parts.queue.conditions();
  const waitOf = waitsOnceResumed(parts);
  const isStuck = (task: TaskRecord) => {
    const wait = waitOf(task);
    return wait?.needsPerson && ["after", "branch-in-use", "disk"].includes(wait.code);
  };
  const stuck = groupBy(tasks.filter(isStuck), (task) => waitOf(task)?.message).map((group) =>
    fault(`Without you, ${named(group)} will not start. ${waitOf(group[0])?.message}`, `xonectl show ${group[0].id}`),
  );

  const cap = parts.config.current.max_unreviewed;
  const left = cap === undefined ? tasks.length : cap - parts.store.tasks.countUnlanded();
  const capped = reviewWait?.needsPerson ? fault : warning;
  const stopped = tasks.filter((task) => task.state === "queued" && (paused || projects.get(task.projectId)?.paused));
  return [
    ...stuck,
    left < tasks.length &&
      capped(
        `max_unreviewed is ${cap}, so the queue stops after ${left} of its ${tasks.length} tasks.`,
        "Land or discard done tasks, or raise it in config.toml.",
      ),
    stopped.length > 0 && warning(`A pause holds ${named(stopped)}.`, "xonectl resume"),
  ].filter((finding) => finding !== false);
}
