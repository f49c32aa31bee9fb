import type { Finding } from "../../shared/status.ts";
import type { Failure } from "../agents/acp/failure.ts";
import { loginCommand } from "../agents/acp/program.ts";
import { keyVariables } from "../agents/agents.ts";
import { describeAgent, type Settings } from "../agents/setup/describe.ts";
import { tryAgent } from "../agents/trial.ts";
import { type AgentConfig, defaultAgent } from "../config/user.ts";
import { scrub } from "../runner/scrub.ts";
import { about } from "./finding.ts";

/** One finding for each agent, after one about the default if `add` would have none. */
export async function checkAgents(settings: Settings, trial: boolean): Promise<Finding[]> {
  const { config, paths } = settings;
  const { warning, fault } = about("agents");
  if (config.agents.size === 0) return [fault("No agent is configured.", "xonectl init")];
  const each = await Promise.all([...config.agents].map(([name, agent]) => checkAgent(name, agent, settings, trial)));
  if (defaultAgent(config) !== null) return each;
  return [warning("There is no default, so add needs --agent.", `Set agent = "…" in ${paths.config}`), ...each];
}

/** With `trial`, an agent that seems ready is asked for one word, which costs a few tokens. */
export async function checkAgent(
  name: string,
  agent: AgentConfig,
  settings: Settings,
  trial: boolean,
  signal?: AbortSignal,
): Promise<Finding> {
  const { ok, fault, skipped } = about(`agent ${name}`);
  const info = describeAgent(name, agent, settings);
  if (info.fault) return fault(info.fault.message, info.fault.next);
  if (!trial) return skipped(`It seems ready, but was not tried. ${info.billing}`);

  const started = performance.now();
  const result = await tryAgent(name, settings, { signal });
  const seconds = ((performance.now() - started) / 1000).toFixed(1);
  if (result.outcome === "completed") return ok(`It answered in ${seconds}s. ${info.billing}`);
  // The fix says it better, since it may hold a path.
  const cause = result.detail.replace(/ Log in with: .*$/, "");
  return fault(scrub(cause, settings.config, settings.paths), fixFor(name, agent, result, settings));
}

function fixFor(name: string, agent: AgentConfig, { detail, outage }: Failure, { paths }: Settings): string {
  const [key] = keyVariables(agent);
  const login = agent.kind === "acp" && agent.preset && loginCommand(agent.preset, paths);
  const settings = `[agents.${name}] in ${paths.config}`;
  switch (outage?.code) {
    case "login":
      if (key) return `Put a key that works in ${paths.keys}, as ${key}=…`;
      if (login) return `Log in: ${login}`;
      return agent.kind === "model"
        ? `Name its key with api_key_env under ${settings}`
        : "Log in with its own program.";
    case "usage-limit":
      return "Wait for the limit to reset, or raise it with the provider. Queued tasks wait for that by themselves.";
    case "unavailable":
      if (/^The agent('s program| has no model)/.test(detail)) return `Check ${settings}`;
      return `See that the network and its server are up, then: xonectl agent test ${name}`;
    case undefined:
      return `Check ${settings}`;
  }
}
