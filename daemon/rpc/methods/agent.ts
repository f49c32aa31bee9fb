import { Refusal } from "../../../shared/errors.ts";
import { agentFault, USUAL_KEYS } from "../../agents/agents.ts";
import { type Entry, entryOf, type IsSet, presetNamed } from "../../agents/setup/choice.ts";
import { writeAgent } from "../../agents/setup/config-file.ts";
import { describeAgent } from "../../agents/setup/describe.ts";
import { installAdapter } from "../../agents/setup/install.ts";
import { findOffers, sourceOf } from "../../agents/setup/offers.ts";
import { PresetName, type UserConfig, variablesOf } from "../../config/user.ts";
import { checkAgent } from "../../doctor/agents.ts";
import { withHolds } from "../../doctor/holds.ts";
import type { Daemon, Handler } from "../handler.ts";

const settingsOf = ({ config, paths }: Daemon) => ({ config: config.current, paths });

const isSetIn =
  (config: UserConfig, callers: string[] = []): IsSet =>
  (variable) =>
    callers.includes(variable) || Object.keys(variablesOf(config, [variable])).length > 0;

export const listAgents: Handler<"agent.list"> = ({ variables }, daemon) => {
  const settings = settingsOf(daemon);
  const { config } = settings;
  const holds = daemon.queue.holds();
  return {
    configured: [...config.agents].map(([name, agent]) => ({
      ...describeAgent(name, agent, settings),
      hold: holds.find((hold) => hold.agent === name) ?? holds.find((hold) => hold.agent === null) ?? null,
    })),
    found: findOffers(settings, isSetIn(config, variables)),
    presets: PresetName.options,
    keyVariables: Object.values(USUAL_KEYS).flat(),
  };
};

export const addAgent: Handler<"agent.add"> = ({ variables, replace, ...choice }, daemon) =>
  configure(entryOf(choice, isSetIn(daemon.config.current, variables)), daemon, replace);

export const installAgent: Handler<"agent.install"> = async (params, daemon) => {
  const preset = presetNamed(params.preset);
  await installAdapter(preset, settingsOf(daemon));
  // Tasks may be waiting for the program.
  daemon.queue.conditionsChanged();
  daemon.config.refresh();
  const [name, agent] = [...daemon.config.current.agents].find(([, agent]) => sourceOf(agent) === preset) ?? [];
  return name && agent
    ? describeAgent(name, agent, settingsOf(daemon))
    : configure(
        entryOf({ preset }, () => false),
        daemon,
      );
};

export const testAgents: Handler<"agent.test"> = async ({ name }, daemon) => {
  const settings = settingsOf(daemon);
  const { config } = settings;
  if (daemon.config.error) throw new Refusal("config", daemon.config.error, "xonectl doctor");
  if (config.agents.size === 0) throw new Refusal("no-agent", "No agent is configured.", "xonectl init");
  const unknown = name !== undefined && !config.agents.has(name) && agentFault(name, config);
  if (unknown) throw new Refusal("not-found", unknown.message, unknown.next);
  const broken = await daemon.queue.checkSandbox();
  if (broken) throw new Refusal("no-sandbox", broken.message, broken.next);
  const chosen = [...config.agents].filter(([each]) => name === undefined || each === name);
  const findings = await Promise.all(chosen.map(([each, agent]) => checkAgent(each, agent, settings, true)));
  return withHolds(findings, daemon.queue.holds());
};

async function configure(entry: Entry, daemon: Daemon, replace = false) {
  await writeAgent(daemon.paths.config, entry, { replace });
  daemon.config.refresh();
  return describeAgent(entry.name, entry.agent, settingsOf(daemon));
}
