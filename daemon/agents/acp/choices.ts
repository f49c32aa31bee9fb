import type { ClientContext } from "@agentclientprotocol/sdk";
import { TurnFailed, unavailable } from "./failure.ts";
import type { Session } from "./session.ts";

const LISTED_MODELS = 40;

interface Selector {
  choices: { value: string; name: string }[];
  select(value: string): Promise<unknown>;
}

/** Takes the first of `modes` that the agent has, if any. */
export async function chooseMode(agent: ClientContext, session: Session, modes: string[]): Promise<void> {
  const { choices, select } = configOption(agent, session, "mode") ?? {
    choices: session.modes?.availableModes.map(({ id, name }) => ({ value: id, name })) ?? [],
    select: (modeId: string) => agent.request("session/set_mode", { sessionId: session.sessionId, modeId }),
  };
  const mode = modes.find((mode) => choices.some(({ value }) => value === mode));
  if (mode) await select(mode);
}

/** `model` is a model's id, or the name under which the agent shows it. */
export async function chooseModel(agent: ClientContext, session: Session, model: string): Promise<void> {
  const { choices, select } = configOption(agent, session, "model") ?? {
    choices: session.models?.availableModels.map(({ modelId, name }) => ({ value: modelId, name })) ?? [],
    select: (modelId: string) => agent.request("session/set_model", { sessionId: session.sessionId, modelId }),
  };
  const choice =
    choices.find(({ value }) => value === model) ??
    choices.find(({ name }) => name.toLowerCase() === model.toLowerCase());
  if (choice) return void (await select(choice.value));

  const listed = choices.slice(0, LISTED_MODELS).map(({ value }) => value);
  const more = choices.length > listed.length ? `, or one of ${choices.length - listed.length} more` : "";
  const next =
    listed.length > 0
      ? `Set \`model\` to one of: ${listed.join(", ")}${more}`
      : "It offers no choice, so remove `model`";
  throw new TurnFailed(unavailable(`The agent has no model "${model}". ${next}`));
}

function configOption(agent: ClientContext, { sessionId, configOptions }: Session, what: string): Selector | undefined {
  const option = configOptions?.find(({ id, category }) => (category ?? id) === what);
  return (
    option && {
      choices: option.options,
      select: (value) => agent.request("session/set_config_option", { sessionId, configId: option.id, value }),
    }
  );
}
