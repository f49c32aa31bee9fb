import type { Spend } from "../../shared/task.ts";
import { formatDuration } from "../config/duration.ts";
import type { Budget, UserConfig } from "../config/user.ts";

export const NOTHING: Spend = { ms: 0, tokens: null, usd: null, usdIsPartial: false };

export function addSpend(a: Spend, b: Partial<Spend>): Spend {
  const known = (x: number | null, y: number | null = null) => (x === null && y === null ? null : (x ?? 0) + (y ?? 0));
  return {
    ms: a.ms + (b.ms ?? 0),
    tokens: known(a.tokens, b.tokens),
    usd: known(a.usd, b.usd),
    usdIsPartial: a.usdIsPartial || (b.usdIsPartial ?? false),
  };
}

export const totalOf = (spends: Iterable<Spend>) => [...spends].reduce(addSpend, NOTHING);

/** The local date. */
export function dayOf(now: Date): string {
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

export function nextMidnight(now: Date): Date {
  return new Date(now.getFullYear(), now.getMonth(), now.getDate() + 1);
}

/** The limit that `spend` has reached, as a key of the config and its value; null if none. */
function reached(spend: Spend, budget: Budget, span: "task" | "day"): string | null {
  const [time, tokens, usd] = [span === "day" && budget.day_time, budget[`${span}_tokens`], budget[`${span}_usd`]];
  if (time && spend.ms >= time) return `day_time = ${formatDuration(time)}`;
  if (tokens && (spend.tokens ?? 0) >= tokens) return `${span}_tokens = ${tokens}`;
  return usd && (spend.usd ?? 0) >= usd ? `${span}_usd = ${usd}` : null;
}

/** Why a task that has spent this since the person's last go-ahead may spend no more; null if it may. */
export function taskOverrun(spent: Spend, agent: string, config: UserConfig): string | null {
  const limit = reached(spent, { ...config.budget, ...config.agents.get(agent)?.budget }, "task");
  return limit && `The task has spent its budget (${limit})`;
}

/** Why an agent may do no more today; null if it may. `agent` is null in the result if all of them may not. */
export function dayOverrun(today: ReadonlyMap<string, Spend>, agent: string, config: UserConfig) {
  const ofAll = reached(totalOf(today.values()), config.budget, "day");
  if (ofAll) return { agent: null, message: `Today's budget is spent (${ofAll})` };
  const own = reached(today.get(agent) ?? NOTHING, config.agents.get(agent)?.budget ?? {}, "day");
  return own ? { agent, message: `Today's budget of the agent "${agent}" is spent (${own})` } : null;
}

/** How long an agent may still work today, if it were the only one at work. */
export function timeLeft(today: ReadonlyMap<string, Spend>, agent: string, config: UserConfig): number {
  const left = (budget: Budget | undefined, spend: Spend) => (budget?.day_time ?? Number.POSITIVE_INFINITY) - spend.ms;
  const own = left(config.agents.get(agent)?.budget, today.get(agent) ?? NOTHING);
  return Math.min(own, left(config.budget, totalOf(today.values())));
}
