import type { Period } from "../../shared/report.ts";
import type { Spend, State } from "../../shared/task.ts";
import { breather } from "../files/breather.ts";
import { addSpend, NOTHING, totalOf } from "../queue/budget.ts";
import type { Move } from "../store/history.ts";
import { Overview } from "../store/overview.ts";
import type { Store } from "../store/store.ts";
import { type Bounds, passageOf } from "./spans.ts";

/** What happened from `since` to just before `until`, so that periods which meet count everything once. */
export async function describePeriod(store: Store, bounds: Bounds, limit: number): Promise<Period> {
  const { since, until } = bounds;
  const overview = new Overview(store);
  const ran = new Set<number>();
  const ends = new Map<number, State | "landed">();
  const spent = new Map<string, Spend>();
  const breathe = breather();
  for (const page of store.history.since(since)) {
    for (const move of page) {
      const { taskId, at, state, agent, before } = move;
      // A later move still shows that the task was running in the period.
      if (before?.state === "running" && before.at < until) ran.add(taskId);
      if (at >= until) continue;
      if (state === "running") ran.add(taskId);
      ends.set(taskId, state);
      const used = spentBy(move);
      if (used.ms || used.tokens || used.usd) spent.set(agent, addSpend(spent.get(agent) ?? NOTHING, used));
    }
    await breathe();
  }
  const landed = overview.landedBetween(since, until);
  for (const id of landed) ends.set(id, "landed");
  const ended = (end: string) => [...ends.values()].filter((each) => each === end).length;
  return {
    ...bounds,
    ended: { done: ended("done"), parked: ended("parked"), discarded: ended("discarded"), landed: landed.length },
    landed: overview.name(landed.slice(-limit)),
    spend: totalOf(spent.values()),
    agents: [...spent].map(([name, spend]) => ({ name, spend })).sort((a, b) => b.spend.ms - a.spend.ms),
    chart: chart(store, ran, bounds, limit),
  };
}

function spentBy({ spend, before }: Move): Spend {
  const earlier = before?.spend ?? NOTHING;
  const added = (key: "tokens" | "usd") => (spend[key] === null ? null : spend[key] - (earlier[key] ?? 0));
  return { ...spend, ms: spend.ms - earlier.ms, tokens: added("tokens"), usd: added("usd") };
}

/** The last `limit` tasks to begin, and if there is room, the next of those that are still queued. */
function chart(store: Store, ran: Set<number>, bounds: Bounds, limit: number): Period["chart"] {
  const overview = new Overview(store);
  const begun = new Set([...ran, ...overview.beenSince("running", bounds.until)]);
  const waiting = overview.beenSince("queued", bounds.until).filter((id) => !begun.has(id));
  const ids = [...[...begun].slice(-limit), ...waiting].slice(0, limit);
  const lanes = overview.name(ids).flatMap(({ id, title, project }) => {
    const passage = passageOf(store.history.of(id), bounds);
    return passage ? [{ id, title, project, ...passage }] : [];
  });
  const start = ({ spans }: (typeof lanes)[number]) =>
    Date.parse(spans.find(({ state }) => state === "running")?.from ?? bounds.until);
  return { total: begun.size + waiting.length, lanes: lanes.sort((a, b) => start(a) - start(b)) };
}
