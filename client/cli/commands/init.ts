import { Option } from "commander";
import type { AgentChoice } from "../../../shared/agents.ts";
import { setUp } from "../setup/first-use.ts";
import { inspectHere } from "../setup/project.ts";
import { canAsk } from "../terminal/prompt.ts";
import { answer, type Output, verb } from "../verb.ts";
import { outlook, setupReport } from "../views/setup.ts";

type Options = Output & AgentChoice & { install: boolean; saveKey?: boolean; force?: boolean };

const MODEL_FLAGS = ["provider", "model", "baseUrl", "apiKeyEnv"];

export const init = verb("init", {
  summary: "Choose an agent and write config.toml",
  details:
    "With no options, it looks for the agents and keys that you have, and says who each would bill. An agent that you name is added to the config. In a repository, it also says how tasks there would be set up and checked.",
  examples: [
    "xonectl init",
    "xonectl init --preset claude",
    "xonectl init --provider anthropic --api-key-env WORK_KEY --save-key",
    "xonectl init --base-url http://127.0.0.1:11434/v1 --model qwen3-coder",
    'xonectl init --command "my-agent --yes" --force',
  ],
})
  .addOption(
    new Option("--preset <name>", "Use your login of claude, codex, gemini or opencode").conflicts([
      "provider",
      "baseUrl",
    ]),
  )
  .option("--no-install", "Do not install the preset's program if it is missing")
  .option("--provider <name>", "Use the API of anthropic, openai, google or openai-compatible")
  .option("--model <name>", "The model, by the provider's name for it")
  .option("--base-url <url>", "The address of the provider's API")
  .option("--api-key-env <name>", "The variable that holds the key")
  .option("--save-key", "Copy that key to keys.env, where any daemon finds it")
  .addOption(
    new Option("--command <command>", "Use this shell command as the agent").conflicts(["preset", ...MODEL_FLAGS]),
  )
  .option("--force", "Start config.toml afresh; the old one is kept beside it")
  .action(async ({ json, force, install, saveKey, ...flags }: Options) => {
    const choice = Object.keys(flags).length > 0 ? flags : undefined;
    const setup = {
      ...(await setUp({ asks: canAsk(json), force, choice, install, saveKey })),
      ...(await inspectHere()),
    };
    answer({ json }, setup, (_, width) => [setupReport(setup, width), outlook(setup, width)]);
  });
