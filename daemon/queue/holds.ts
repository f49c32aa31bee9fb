import type { Hold, Spend } from "../../shared/task.ts";
import type { Outage } from "../agents/agent.ts";
import { agentFault } from "../agents/agents.ts";
import { judgeOf, type UserConfig } from "../config/user.ts";
import type { SandboxFault } from "../process/sandbox/proof.ts";
import type { HoldRecord } from "../store/holds.ts";
import { dayOverrun, nextMidnight } from "./budget.ts";
import { waitForPerson } from "./scheduler.ts";

/** All that can hold an agent. */
export interface Weather {
  config: UserConfig;
  sandbox: SandboxFault | null;
  disk: string | null;
  holds: HoldRecord[];
  today: ReadonlyMap<string, Spend>;
  now: Date;
}

/** The one cause that keeps every task from an agent; null if there is none. */
export function holdOn(
  agent: string,
  { config, sandbox, disk, holds, today, now }: Weather,
): Omit<Hold, "tasks"> | null {
  if (disk) {
    const message = `${disk}. Nothing is lost, and the queue goes on once that is mended.`;
    return { agent: null, code: "disk", message, until: null, needsPerson: false };
  }
  if (sandbox) return { agent: null, ...waitForPerson("unavailable", `${sandbox.message} ${sandbox.next}`) };
  const fault = agentFault(agent, config);
  if (fault) return { agent, ...waitForPerson(fault.code, `${fault.message} ${fault.next}`) };

  const overrun = dayOverrun(today, agent, config);
  if (overrun) {
    const message = `${overrun.message}. Work goes on at midnight, or when you raise it in config.toml.`;
    return {
      agent: overrun.agent,
      code: "budget",
      message,
      until: nextMidnight(now).toISOString(),
      needsPerson: false,
    };
  }
  const hold = holds.find((hold) => hold.agent === agent && hold.dueAt !== null);
  if (!hold) return null;
  const { code, detail, until, dueAt } = hold;
  const next =
    code === "login"
      ? "Log in again or mend the key, then: xonectl resume"
      : `Its tasks go on ${until === null ? "once it answers again" : "at the reset"}. To try now: xonectl resume`;
  const message = `The agent "${agent}" is held. ${detail}. ${next}`;
  return {
    agent,
    code,
    message,
    until: until && dueAt ? new Date(dueAt).toISOString() : null,
    needsPerson: code === "login",
  };
}

/** A task needs its judge as much as its agent. */
export function holdOnTask(task: { agent: string; judge: string | null }, weather: Weather) {
  const judge = judgeOf(task, weather.config);
  return holdOn(task.agent, weather) ?? (judge === null ? null : holdOn(judge, weather));
}

/** A login does not mend itself, and a provider that is down is often soon back. */
const FIRST_PROBE_MS = { unavailable: 5000, "usage-limit": 15_000, login: 60_000 };
export const LONGEST_PROBE_MS = 10 * 60_000;

/** The hold after one more failure. Each waits three times as long as the last, even if the provider names a reset. */
export function strike(
  agent: string,
  outage: Outage,
  detail: string,
  before: HoldRecord | undefined,
  now: number,
): HoldRecord {
  const strikes = (before?.strikes ?? 0) + 1;
  const backoff = Math.min(FIRST_PROBE_MS[outage.code] * 3 ** (strikes - 1), LONGEST_PROBE_MS);
  const until = outage.until !== null && outage.until > now ? Math.round(outage.until) : null;
  const dueAt = until === null ? now + backoff : Math.max(until, strikes > 1 ? now + backoff / 3 : 0);
  return { agent, code: outage.code, detail: detail.replace(/\.$/, ""), until, dueAt: Math.round(dueAt), strikes };
}
