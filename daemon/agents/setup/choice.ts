import type { AgentChoice } from "../../../shared/agents.ts";
import { Refusal } from "../../../shared/errors.ts";
import { type AgentConfig, PresetName, UserConfig } from "../../config/user.ts";
import { USUAL_KEYS } from "../agents.ts";
import { PROVIDER_NAMES, PROVIDERS, type Provider } from "./providers.ts";

/** A new agent. `table` is what goes into config.toml, and `agent` what the daemon reads back from it. */
export interface Entry {
  name: string;
  table: Record<string, unknown>;
  agent: AgentConfig;
}

/** Whether a variable has a value, in the daemon or in its caller. */
export type IsSet = (variable: string) => boolean;

const usage = (cause: string, next = "xonectl init --help") => new Refusal("usage", cause, next);

/** Completes a choice with what is usual. No refusal repeats a value, since a key may have been given by mistake. */
export function entryOf(choice: AgentChoice, isSet: IsSet): Entry {
  const { preset, command, apiKeyEnv } = choice;
  // Some keys are valid names of variables, but hardly any is in capitals.
  if (
    apiKeyEnv !== undefined &&
    !/^[A-Z_][A-Z\d_]*$/.test(apiKeyEnv) &&
    !(/^[a-z_]\w*$/i.test(apiKeyEnv) && isSet(apiKeyEnv))
  ) {
    throw usage(
      "--api-key-env takes the name of a variable, not the key.",
      "Pass a name such as MODEL_KEY, with no $.",
    );
  }
  if (command?.trim() === "") throw usage("The command is empty.");
  if (command !== undefined) return entry("script", { kind: "command", command: ["sh", "-c", command] });
  if (preset === undefined) return modelEntry(choice, isSet);
  const model = choice.model?.trim() || undefined;
  return entry(preset, { kind: "acp", preset: presetNamed(preset), model, api_key_env: apiKeyEnv });
}

export function presetNamed(name: string): PresetName {
  const preset = PresetName.safeParse(name).data;
  if (!preset) throw usage("There is no such preset.", `Choose one of ${PresetName.options.join(", ")}.`);
  return preset;
}

export const providersWithKeys = (isSet: IsSet) => PROVIDER_NAMES.filter((name) => USUAL_KEYS[name].some(isSet));

function modelEntry(choice: AgentChoice, isSet: IsSet): Entry {
  const { baseUrl, apiKeyEnv } = choice;
  const provider = providerOf(choice, isSet);
  const usual = PROVIDERS[provider];
  const model = choice.model?.trim() || usual?.model;
  if (!model || (!usual && !baseUrl)) throw usage("An OpenAI-compatible server needs both --base-url and --model.");
  if (baseUrl !== undefined) checkAddress(baseUrl);
  const variable = apiKeyEnv ?? USUAL_KEYS[provider].find(isSet) ?? USUAL_KEYS[provider][0];
  return entry(usual ? provider : "local", {
    kind: "model",
    provider,
    model,
    base_url: baseUrl,
    api_key_env: variable,
  });
}

function providerOf({ provider, baseUrl, apiKeyEnv }: AgentChoice, isSet: IsSet): Provider {
  if (provider !== undefined) {
    const known = PROVIDER_NAMES.find((name) => name === provider);
    if (!known) throw usage("There is no such provider.", `Choose one of ${PROVIDER_NAMES.join(", ")}.`);
    return known;
  }
  if (baseUrl) return "openai-compatible";
  const [only, another] = providersWithKeys(isSet);
  if (!only || another || apiKeyEnv) throw usage("Say who serves the model, with --provider or --base-url.");
  return only;
}

function checkAddress(address: string): void {
  const url = /^https?:\/\//.test(address) && URL.canParse(address) && new URL(address);
  if (!url) throw usage("The server's address must be a URL, such as http://127.0.0.1:11434/v1.");
  if (url.username || url.password) {
    throw usage("The server's address holds a login.", "Put the key in a variable, and name it with --api-key-env.");
  }
}

function entry(name: string, table: Entry["table"]): Entry {
  const [agent] = UserConfig.parse({ agents: { [name]: table } }).agents.values();
  return { name, table, agent: agent as AgentConfig };
}
