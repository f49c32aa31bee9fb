import { isAbsolute } from "node:path";
import type { AgentInfo } from "../../../shared/agents.ts";
import type { Paths } from "../../../shared/paths.ts";
import {
  type AcpConfig,
  type AgentConfig,
  defaultAgent,
  type ModelConfig,
  type UserConfig,
  variablesOf,
} from "../../config/user.ts";
import { PRESETS } from "../acp/presets.ts";
import { commandOf, findProgram } from "../acp/program.ts";
import { agentFault, keyVariables } from "../agents.ts";
import { locateProgram, RESTART_FOR_PATH } from "./programs.ts";
import { PROVIDERS } from "./providers.ts";

export interface Settings {
  config: UserConfig;
  paths: Paths;
}

/** What can be told of an agent without running it. It need not be in the config yet. */
export function describeAgent(name: string, agent: AgentConfig, { config, paths }: Settings): AgentInfo {
  const absence = absenceOf(agent, paths);
  const fault = absence ?? agentFault(name, { ...config, agents: new Map([[name, agent]]) });
  const keyVariable = keyVariableOf(agent, config);
  const preset = agent.kind === "acp" && agent.preset ? PRESETS[agent.preset] : null;
  return {
    name,
    kind: agent.kind,
    title: agent.kind === "model" ? serverOf(agent) : (preset?.title ?? commandText(agent.command ?? [])),
    model: agent.kind === "command" ? null : (agent.model ?? null),
    billing: billingOf(agent, keyVariable, config),
    keyVariable,
    isDefault: name === defaultAgent(config),
    installed: absence === null,
    package: preset?.package ?? null,
    fault: fault && { message: fault.message, next: fault.next },
  };
}

const commandText = (command: string[]) => command.join(" ").replace(/^sh -c /, "");

const serverOf = ({ provider, base_url }: ModelConfig) =>
  base_url ? new URL(base_url).host : (PROVIDERS[provider]?.company ?? provider);

function keyVariableOf(agent: AgentConfig, config: UserConfig): string | null {
  const names = keyVariables(agent);
  const optional = agent.kind === "model" && agent.base_url && !agent.api_key_env;
  return Object.keys(variablesOf(config, names))[0] ?? (optional ? null : (names[0] ?? null));
}

function billingOf(agent: AgentConfig, key: string | null, config: UserConfig): string {
  if (agent.kind === "command") return "xone cannot tell who is billed for what the command does.";
  if (agent.kind === "acp") return billingOfProgram(agent, key, config);
  return key ? `${serverOf(agent)} bills the API key in ${key} for every token.` : "It is sent no key.";
}

function billingOfProgram(agent: AcpConfig, key: string | null, config: UserConfig): string {
  if (key) return `The API key in ${key} is billed for every token.`;
  const login = agent.preset ? `your ${PRESETS[agent.preset].title} login` : "its own login";
  const given = Object.keys({ ...variablesOf(config, [...config.pass_env, ...agent.pass_env]), ...agent.env });
  const passed = given.find((name) => /API_KEY$/.test(name));
  if (passed) return `The config passes it ${passed}, which it may bill in place of ${login}.`;
  return `It bills the account of ${login}, and gets no API key.`;
}

function absenceOf(agent: AgentConfig, paths: Paths): AgentInfo["fault"] {
  if (agent.kind === "model") return null;
  const [program = ""] = agent.kind === "acp" ? commandOf(agent) : agent.command;
  if (agent.kind === "acp" ? findProgram(agent, paths) : locateProgram(program, agent.env.PATH)) return null;
  // Such a path is one in the workspace.
  if (agent.kind === "command" && program.includes("/") && !isAbsolute(program)) return null;
  if (agent.kind === "acp" && agent.preset && !agent.command) {
    return { message: `Its program, ${program}, is not installed.`, next: `xonectl agent install ${agent.preset}` };
  }
  return { message: `The daemon cannot find its program, ${program}.`, next: `Install it. ${RESTART_FOR_PATH}` };
}
