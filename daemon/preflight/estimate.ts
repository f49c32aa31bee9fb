import type { Estimate } from "../../shared/methods/preflight.ts";
import { closedUntil } from "../queue/time.ts";

/** A task that will run without the person. Times are in milliseconds since the epoch. */
export interface Job {
  id: number;
  projectId: number;
  after: number | null;
  /** When its start time or hold lets it start. */
  readyAt: number;
  /** Null unless it runs. */
  startedAt: number | null;
}

export interface Night {
  now: number;
  concurrency: number;
  parallelOf(projectId: number): number;
  hours?: { from: number; to: number };
  past: { projectId: number; ms: number }[];
}

/** With fewer of its own, a project goes by all tasks. */
const ENOUGH = 3;

/** The median, since a task that ran while the machine slept would skew a mean. */
const median = (past: Night["past"]) => past.map(({ ms }) => ms).sort((a, b) => a - b)[past.length >> 1] ?? 0;

/** Plays the queue through, with each task as long as its project's usual one. `jobs` are in queue order. */
export function estimate(jobs: Job[], { now, concurrency, parallelOf, hours, past }: Night): Estimate {
  const counts = { tasks: jobs.length, samples: past.length };
  if (jobs.length === 0 || past.length === 0) return { ...counts, finishAt: null };

  const lanes = (count: number) => Array<number>(Math.min(count, jobs.length)).fill(now);
  const slots = lanes(concurrency);
  const projects = new Map<number, { ms: number; slots: number[] }>();
  const ends = new Map<number | null, number>();
  for (const { id, projectId, after, readyAt, startedAt } of inStartingOrder(jobs)) {
    let project = projects.get(projectId);
    if (!project) {
      const own = past.filter((task) => task.projectId === projectId);
      project = { ms: median(own.length >= ENOUGH ? own : past), slots: lanes(parallelOf(projectId)) };
      projects.set(projectId, project);
    }
    const free = Math.max(readyAt, ends.get(after) ?? now, Math.min(...slots), Math.min(...project.slots));
    const start = startedAt ?? (hours && closedUntil(hours, new Date(free))?.getTime()) ?? free;
    const end = Math.max(now, start + project.ms);
    for (const each of [slots, project.slots]) {
      // The slot that came free last, so that the others stay open to tasks that could start sooner.
      each[each.indexOf(Math.max(...each.filter((at) => at <= free)))] = end;
    }
    ends.set(id, end);
  }
  return { ...counts, finishAt: new Date(Math.max(...slots)).toISOString() };
}

/** Running tasks first. Then projects take turns, and a task follows its predecessor. */
function inStartingOrder(jobs: Job[]): Job[] {
  const turns = new Map<number, number>();
  const ranked = new Map<number | null, Job & { turn: number }>();
  for (const job of jobs) {
    const turn = (turns.get(job.projectId) ?? 0) + 1;
    turns.set(job.projectId, turn);
    ranked.set(job.id, { ...job, ...(job.startedAt === null ? { turn } : { turn: 0, after: null, readyAt: 0 }) });
  }
  const settled = new Set<number>();
  for (const job of ranked.values()) {
    const chain = [];
    for (let link: typeof job | undefined = job; link && !settled.has(link.id); link = ranked.get(link.after)) {
      settled.add(link.id);
      chain.push(link);
    }
    for (const link of chain.reverse()) {
      const before = ranked.get(link.after);
      if (!before) continue;
      link.turn = Math.max(link.turn, before.turn + 1);
      link.readyAt = Math.max(link.readyAt, before.readyAt);
    }
  }
  return [...ranked.values()].sort((a, b) => a.readyAt - b.readyAt || a.turn - b.turn);
}
