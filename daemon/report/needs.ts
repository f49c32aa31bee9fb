import type { Parked, Ready, Report, Stuck } from "../../shared/report.ts";
import { type Hold, Reason } from "../../shared/task.ts";
import type { Queue } from "../queue/queue.ts";
import { whyWaiting } from "../queue/scheduler.ts";
import { Overview } from "../store/overview.ts";
import { Reading } from "../store/reading.ts";
import type { Store } from "../store/store.ts";
import { riskiestFirst } from "./risks.ts";

/** Risks are looked for in this many of the newest done tasks. */
const RANKED = 1000;

interface Sources {
  store: Store;
  queue: Queue;
}

/** What needs the person now. It is read in one step, so no task is in two lists. */
export function needs(sources: Sources, limit: number): Omit<Report, "period" | "stacks"> {
  const { running, queued } = sources.store.tasks.counts();
  const holds = sources.queue.holds().filter(({ tasks, needsPerson }) => tasks > 0 || needsPerson);
  const groups = parkedByCause(sources, limit);
  const { total = 0, tasks = [] } = groups.find(({ code }) => code === "question") ?? {};
  return {
    questions: { total, tasks },
    holds,
    stuck: stuckByCause(sources, holds, limit),
    parked: groups.filter(({ code }) => code !== "question"),
    ready: ready(sources, limit),
    running,
    queued,
  };
}

/** The cause that holds the most tasks comes first. */
function parkedByCause({ store, queue }: Sources, limit: number): Parked[] {
  const overview = new Overview(store);
  return Reason.shape.code.options
    .flatMap((code) => {
      const { total, ids } = overview.parked(code, limit);
      return total > 0 ? [{ code, total, tasks: ids.map((id) => queue.describe(queue.get(id))) }] : [];
    })
    .sort((a, b) => b.total - a.total);
}

function stuckByCause({ store, queue }: Sources, holds: Hold[], limit: number): Stuck[] {
  const conditions = queue.conditions();
  const groups = new Map<string, Stuck>();
  for (const project of store.projects.withQueuedTasks()) {
    for (const task of store.tasks.candidates(project.id)) {
      const waiting = whyWaiting(task, conditions);
      if (!waiting?.needsPerson || holds.some(({ message }) => message === waiting.message)) continue;
      const group = groups.getOrInsert(waiting.message, { waiting, total: 0, ids: [] });
      if (group.total++ < limit) group.ids.push(task.id);
    }
  }
  return [...groups.values()];
}

function ready({ store, queue }: Sources, limit: number): Report["ready"] {
  const overview = new Overview(store);
  const ranked = riskiestFirst(overview.marks(Math.max(limit, RANKED)));
  const items = ranked.slice(0, limit).map(({ id, risks }): Ready => {
    const task = queue.describe(queue.get(id));
    const seen = new Reading(store).look(id)?.head;
    return { task, risks, look: seen === undefined ? "none" : seen === task.head ? "current" : "older" };
  });
  return { total: store.tasks.countUnlanded(), items };
}
