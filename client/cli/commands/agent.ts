import { Argument } from "commander";
import { Refusal } from "../../../shared/errors.ts";
import { askPatiently } from "../daemon.ts";
import { installAdapter, listAgents } from "../setup/first-use.ts";
import { stderr } from "../terminal/screen.ts";
import { dim, line } from "../terminal/text.ts";
import { answer, type Output, verb } from "../verb.ts";
import { agentList, faultLines, newAgentLines } from "../views/agents.ts";
import { findingLines, isFault } from "../views/findings.ts";
import { nextStep } from "../views/phrases.ts";

const ACTIONS = {
  async ls(name: string | undefined, output: Output) {
    if (name !== undefined) throw new Refusal("usage", "ls takes no name.", "xonectl agent ls");
    answer(output, await listAgents(), agentList);
  },

  async test(name: string | undefined, output: Output) {
    if (!output.json) stderr.write(line(dim("A test asks the agent for one word, which costs a few tokens.")));
    const findings = await askPatiently("Waiting for the answer", "agent.test", { name });
    if (findings.some(isFault)) process.exitCode = 1;
    answer(output, findings, findingLines);
  },

  async install(preset: string | undefined, output: Output) {
    if (preset === undefined) throw new Refusal("usage", "Name the preset to install.", "xonectl agent install claude");
    answer(output, await installAdapter(preset), (agent, width) => [
      line(`Installed ${agent.package}`),
      "\n",
      newAgentLines(agent, width),
      faultLines(agent, width) || ["\n", nextStep(`xonectl agent test ${agent.name}`, width)],
    ]);
  },
};

export const agent = verb("agent", {
  summary: "List, test and install agents",
  details:
    "ls says who each agent bills, and runs none. test asks one agent, or each, for one word, which costs a few tokens. install fetches a preset's program with npm and adds it to the config.",
  examples: ["xonectl agent", "xonectl agent install codex", "xonectl agent test codex"],
})
  .addArgument(new Argument("[action]", "What to do").choices(Object.keys(ACTIONS)).default("ls"))
  .argument("[name]", "The agent to test, or the preset to install: claude, codex, gemini or opencode")
  .action((action: keyof typeof ACTIONS, name: string | undefined, output: Output) => ACTIONS[action](name, output));
