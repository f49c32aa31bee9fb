import { Refusal } from "../../shared/errors.ts";
import { limits, MB } from "../../shared/limits.ts";
import type { Params } from "../../shared/methods.ts";
import type { Paths } from "../../shared/paths.ts";
import { agentFault } from "../agents/agents.ts";
import { describeAgent } from "../agents/setup/describe.ts";
import type { LiveConfig } from "../config/reload.ts";
import { defaultAgent, judgeOf } from "../config/user.ts";
import type { TaskRecord } from "../store/tasks.ts";

type Given = Omit<Params<"task.edit">, "id">;

type Choices = Pick<TaskRecord, "agent" | "judge" | "checks" | "allowTestChanges" | "allowBaseFailures">;

/** What a person chose at `add` or `edit`, laid over `before`. Refuses what is known not to run. */
export function resolveChoices(
  given: Given,
  { config: live, paths }: { config: LiveConfig; paths: Paths },
  before?: Choices,
): Choices {
  const config = live.current;
  if (given.check !== undefined && given.noCheck) {
    throw new Refusal("invalid", "A task cannot have both checks and no check.", "Give --check or --no-check.");
  }
  const agent = given.agent ?? before?.agent ?? defaultAgent(config);
  const judge = given.judge === undefined ? (before?.judge ?? null) : given.judge;
  const faultOf = (name: string | null) => {
    const known = name === null ? undefined : config.agents.get(name);
    return name !== null && known ? describeAgent(name, known, { config, paths }).fault : agentFault(name, config);
  };
  const fault = agent === null ? null : (faultOf(agent) ?? faultOf(judgeOf({ agent, judge }, config)));
  // The agent may well be in the file, behind the mistake.
  if ((agent === null || fault) && live.error) throw new Refusal("config", live.error, `Correct ${live.path}`);
  if (config.agents.size === 0) throw new Refusal("no-agent", "No agent is configured.", "xonectl init");
  if (agent === null) {
    const next = `Choose one with --agent, or set agent = "…" in ${live.path}`;
    throw new Refusal(
      "no-agent",
      `There are several agents and no default: ${[...config.agents.keys()].join(", ")}.`,
      next,
    );
  }
  if (fault) throw new Refusal("no-agent", fault.message, fault.next);

  return { agent, judge, checks: resolveChecks(given, before?.checks ?? null), ...resolveWaivers(given, before) };
}

/** Null stands for the project's checks. */
export function resolveChecks({ check, noCheck }: Given, before: string[] | null): string[] | null {
  if (noCheck) return [];
  if (check !== undefined) return check;
  return noCheck === false && before?.length === 0 ? null : before;
}

type Waivers = Pick<Choices, "allowTestChanges" | "allowBaseFailures">;

export function resolveWaivers(given: Partial<Waivers>, before?: Waivers): Waivers {
  return {
    allowTestChanges: given.allowTestChanges ?? before?.allowTestChanges ?? false,
    allowBaseFailures: given.allowBaseFailures ?? before?.allowBaseFailures ?? false,
  };
}

/** A brief or feedback, without the space around it. */
export function acceptText(what: "brief" | "feedback", text: string): string {
  if (Buffer.byteLength(text) <= limits.textBytes) return text.trim();
  const cause = `The ${what} is over the limit of ${limits.textBytes / MB} MB.`;
  throw new Refusal("limit", cause, "Put the long part in a file, and give it with --attach.");
}
