import type { AgentChoice, Offer } from "../../../shared/agents.ts";
import { Refusal } from "../../../shared/errors.ts";
import type { Result } from "../../../shared/methods.ts";
import { hanging, paragraph } from "../terminal/flow.ts";
import { type Prompt, withPrompt } from "../terminal/prompt.ts";
import { stderr } from "../terminal/screen.ts";
import { bold, dim, line, type Text } from "../terminal/text.ts";
import { homeRelative } from "../views/phrases.ts";
import { isSaved } from "./keys-file.ts";

/** All that first use needs to be told. */
export interface Answers {
  choice: AgentChoice;
  /** Install a preset's program if it is missing. */
  install: boolean;
  saveKey: boolean;
}

interface Option {
  label: Text;
  offer?: Offer;
  complete(prompt: Prompt): Promise<AgentChoice>;
}

type Listing = Result<"agent.list">;

export function nothingFound({ presets, keyVariables }: Listing): string {
  const either = (names: string[]) => `${names.slice(0, -1).join(", ")} or ${names.at(-1)}`;
  return `No ${either(presets)} is on the daemon's PATH, and no key is in ${either(keyVariables)}.`;
}

/** Asks every question before anything is done, so that backing out leaves nothing behind. */
export function interview(listing: Listing, keysFile: string): Promise<Answers> {
  const options = optionsOf(listing);
  stderr.write(
    listing.found.length === 0 && [paragraph(nothingFound(listing), stderr.width), "\n"],
    line(bold("Which agent should do the work?")),
    options.map(({ label }, at) => hanging(`  ${at + 1}. `, label, stderr.width)),
  );

  const cancelled = new Refusal("no-agent", "No agent was chosen, so nothing was written.", "xonectl init");
  return withPrompt(cancelled, async (prompt) => {
    let option: Option | undefined;
    while (!option) option = options[Number((await prompt.ask("Number [1]: ")) || 1) - 1];
    const { offer } = option;
    const choice = await option.complete(prompt);
    const install = offer ? !offer.installed && (await askToInstall(offer, prompt)) : true;
    const variable = choice.apiKeyEnv ?? offer?.keyVariable;
    return { choice, install, saveKey: Boolean(variable) && (await askToSave(variable ?? "", keysFile, prompt)) };
  });
}

function optionsOf({ found, presets }: Listing): Option[] {
  const absent = presets.filter((preset) => !found.some(({ choice }) => choice.preset === preset));
  const another: Option = {
    label: `Install one that is not here: ${absent.join(", ")}`,
    async complete({ ask }) {
      let preset = "";
      while (!absent.includes(preset)) preset = (await ask(`Name [${absent[0]}]: `)).toLowerCase() || (absent[0] ?? "");
      return { preset };
    },
  };
  return [
    ...found.map((offer) => ({
      label: [bold(offer.model ?? offer.title), "\n", dim(offer.billing)],
      offer,
      complete: async () => offer.choice,
    })),
    ...(absent.length > 0 ? [another] : []),
    { label: "A model on an OpenAI-compatible server", complete: askServer },
    {
      label: "A command that reads its prompt on stdin",
      complete: async ({ ask }) => ({ command: await ask("Command: ") }),
    },
  ];
}

async function askServer({ ask }: Prompt): Promise<AgentChoice> {
  return {
    provider: "openai-compatible",
    baseUrl: await ask("Address, such as http://127.0.0.1:11434/v1: "),
    model: await ask("Model: "),
    apiKeyEnv: (await ask("Name of the variable that holds its key, if it needs one: ")) || undefined,
  };
}

function askToInstall(offer: Offer, { confirm }: Prompt): Promise<boolean> {
  const why = `xone talks to ${offer.title} through ${offer.package}, which it keeps in its own folder.`;
  stderr.write("\n", paragraph(why, stderr.width));
  return confirm("Install that with npm now?");
}

async function askToSave(variable: string, keysFile: string, { confirm }: Prompt): Promise<boolean> {
  const key = process.env[variable];
  if (!key || isSaved(keysFile, variable, key)) return false;
  const why = `${variable} is set in this shell, but a daemon that is started elsewhere, such as by a service, would lack it. Every daemon reads ${homeRelative(keysFile)}, which is private to you.`;
  stderr.write("\n", paragraph(why, stderr.width));
  return confirm("Save the key there?");
}
