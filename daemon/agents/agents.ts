import type { Paths } from "../../shared/paths.ts";
import { type AgentConfig, type ModelConfig, NO_JUDGE, type UserConfig, variablesOf } from "../config/user.ts";
import { usualVariables } from "../process/environment.ts";
import { passwordsIn } from "../process/logins.ts";
import type { Agent } from "./agent.ts";
import { createCommandAgent } from "./command.ts";

export const USUAL_KEYS: Record<ModelConfig["provider"], string[]> = {
  anthropic: ["ANTHROPIC_API_KEY"],
  openai: ["OPENAI_API_KEY"],
  google: ["GEMINI_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY"],
  "openai-compatible": [],
};

/** The variables in which an agent's key is looked for. A key goes to no agent whose config does not lead to it. */
export function keyVariables(agent: AgentConfig): string[] {
  if (agent.kind === "command") return [];
  return agent.api_key_env ? [agent.api_key_env] : agent.kind === "model" ? USUAL_KEYS[agent.provider] : [];
}

const keyOf = (agent: AgentConfig, config: UserConfig) => Object.values(variablesOf(config, keyVariables(agent)))[0];

/** Each kind's libraries load on first use. Those of `model` cost 140 ms and 26 MB. */
export async function loadAgent(name: string, config: UserConfig, paths: Paths): Promise<Agent> {
  const agent = config.agents.get(name);
  if (!agent) throw new Error(`The config has no agent named "${name}".`);
  const apiKey = keyOf(agent, config);
  if (agent.kind === "model") return (await import("./model/index.ts")).createModelAgent(agent, apiKey);
  const env = { ...variablesOf(config, agent.pass_env), ...agent.env };
  if (agent.kind === "command") return createCommandAgent(agent, env);
  return (await import("./acp/index.ts")).createAcpAgent(agent, { env, apiKey, paths, threadFormat: formatOf(agent) });
}

/** `Agent.threadFormat`, without loading the agent. */
export function threadFormatOf(name: string, config: UserConfig): string | null {
  const agent = config.agents.get(name);
  return agent ? formatOf(agent) : null;
}

/** Every provider can continue a `model` thread, but a program knows only its own. */
function formatOf(agent: AgentConfig): string | null {
  if (agent.kind === "acp") return `acp ${agent.preset ?? agent.command?.join(" ")}`;
  return agent.kind === "model" ? "model" : null;
}

export interface AgentFault {
  code: "unavailable" | "login";
  message: string;
  next: string;
}

/** What is known to stop an agent before it is even started. */
export function agentFault(name: string | null, config: UserConfig): AgentFault | null {
  if (name === null) return null;
  const agent = config.agents.get(name);
  if (!agent) {
    const known = [...config.agents.keys()].join(", ") || NO_JUDGE;
    const next = `Add [agents.${name}] to config.toml, or choose one that it has: ${known}.`;
    return { code: "unavailable", message: `There is no agent named "${name}".`, next };
  }
  const [variable] = keyVariables(agent);
  // A server of the person's own may need no key.
  const optional = agent.kind === "model" && agent.base_url && !agent.api_key_env;
  if (variable === undefined || optional || keyOf(agent, config)) return null;
  return {
    code: "login",
    message: `The agent "${name}" needs a key in ${variable}, which the daemon does not have.`,
    next: `Put ${variable}=… in keys.env beside config.toml, with the mode 600.`,
  };
}

/** The values that must appear in no transcript, reason or log. A short one is no key, and would blot out words. */
export function secretsOf(config: UserConfig): string[] {
  const agents = [...config.agents.values()];
  const programs = agents.filter((agent) => agent.kind !== "model");
  const passed = variablesOf(
    config,
    [config, config.notices, ...programs].flatMap(({ pass_env }) => pass_env),
  );
  const isNamedSecret = ([name]: [string, string]) => /key|token|secret|passw|credential|auth/i.test(name);
  // A passed value may as well be a word such as "production", or a folder.
  const named = [
    ...Object.entries(passed).filter((entry) => isNamedSecret(entry) || /^[^/~].*\d/.test(entry[1])),
    ...programs.flatMap(({ env }) => Object.entries(env).filter(isNamedSecret)),
  ].map(([, value]) => value);
  const keys = Object.values({ ...variablesOf(config, agents.flatMap(keyVariables)), ...config.keys });
  const passwords = usualVariables().flatMap(([, value]) => passwordsIn(value));
  return [...new Set([...keys, ...named, ...passwords])].filter((value): value is string => (value?.length ?? 0) >= 8);
}
