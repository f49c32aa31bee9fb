import type { AgentChoice, Offer } from "../../../shared/agents.ts";
import { type AgentConfig, PresetName } from "../../config/user.ts";
import { PRESETS } from "../acp/presets.ts";
import { entryOf, type IsSet, providersWithKeys } from "./choice.ts";
import { describeAgent, type Settings } from "./describe.ts";
import { locateProgram } from "./programs.ts";

/**
 * The agents that are here. Logins come first, since a plan is paid for already and a key is
 * billed by the token. It looks at PATH and at the names of variables: it runs nothing and opens no agent's files.
 */
export function findOffers(settings: Settings, isSet: IsSet): Offer[] {
  const sources = new Set([...settings.config.agents.values()].map(sourceOf));
  const offer = (choice: AgentChoice): Offer => {
    const { name, agent } = entryOf(choice, isSet);
    return { ...describeAgent(name, agent, settings), isDefault: false, choice, inUse: sources.has(sourceOf(agent)) };
  };
  const logins = PresetName.options.flatMap((preset) => {
    const login = offer({ preset });
    return login.installed || locateProgram(PRESETS[preset].tool) ? [login] : [];
  });
  return [...logins, ...providersWithKeys(isSet).map((provider) => offer({ provider }))];
}

/** The preset or provider that an agent uses. */
export function sourceOf(agent: AgentConfig): string | undefined {
  if (agent.kind === "model") return agent.base_url ? undefined : agent.provider;
  return agent.kind === "acp" ? agent.preset : undefined;
}
