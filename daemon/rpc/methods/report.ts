import { Refusal } from "../../../shared/errors.ts";
import { needs } from "../../report/needs.ts";
import { readPast } from "../../report/past.ts";
import { describePeriod } from "../../report/period.ts";
import { gatherStats } from "../../report/stats.ts";
import { Reading } from "../../store/reading.ts";
import type { Handler } from "../handler.ts";
import { count } from "./list.ts";

const get: Handler<"report.get"> = async ({ limit = 50, ...asked }, daemon) => {
  const { store } = daemon;
  const now = new Date();
  const until = readPast(asked.until ?? "now", now);
  // The last report may have come after an earlier period's end, or after now if the clock was set back.
  const unread = [new Reading(store).reportedAt(), store.history.firstAt()].find((at) => at !== null && at <= until);
  const since = asked.since === undefined ? (unread ?? until) : readPast(asked.since, now);
  if (since > until) throw new Refusal("invalid", "The period ends before it starts.", "Swap --since and --until.");
  const period = await describePeriod(store, { since, until }, limit);
  const stacks = await daemon.landing.stacks();
  return { ...needs(daemon, limit), stacks, period };
};

const mark: Handler<"report.mark"> = ({ until }, { store }) => {
  const time = readPast(until, new Date());
  return { reportedAt: store.write(() => new Reading(store).markReported(time)) };
};

const stats: Handler<"report.stats"> = ({ since }, { store }) =>
  gatherStats(store, since === undefined ? null : readPast(since, new Date()));

const look: Handler<"task.look"> = ({ id, commit }, { store, queue }) => {
  const task = queue.get(id);
  // The task may have gone on, and to another base, while the person was reading.
  const base = commit === task.head ? task.base : store.points.list(id).findLast((at) => at.commit === commit)?.base;
  if (!base) throw new Refusal("not-found", `Task ${id} was never at ${commit}.`, `xonectl timeline ${id}`);
  const at = new Date().toISOString();
  store.write(() => new Reading(store).noteLook(id, { base, head: commit, at }));
  return { at };
};

export const reportHandlers = {
  "report.get": get,
  "report.mark": mark,
  "report.stats": stats,
  "task.count": count,
  "task.look": look,
};
