import * as z from "zod";
import { AgentChoice, AgentInfo, Offer } from "../agents.ts";
import { Finding } from "../status.ts";
import { Hold } from "../task.ts";
import { method, word } from "./params.ts";

const variables = z.array(z.string()).optional().describe("Names of variables that the caller has, to find keys among");

export const agentMethods = {
  "agent.list": method(
    "write",
    "List the configured agents, and those that are found. Runs none of them",
    { variables },
    z.object({
      configured: z.array(AgentInfo.extend({ hold: Hold.nullable() })),
      found: z.array(Offer).describe("Logins first, then keys"),
      presets: z.array(z.string()),
      keyVariables: z.array(z.string()).describe("Where keys were looked for"),
    }),
  ),
  "agent.add": method(
    "write",
    "Add an agent to the config. The text that is there stays, and so does the default agent",
    {
      ...AgentChoice.shape,
      variables,
      replace: z.boolean().optional().describe("Start the config afresh, and keep the old one as config.toml.old"),
    },
    AgentInfo,
  ),
  "agent.install": method(
    "write",
    "Install a preset's program with npm, and add it to the config unless an agent there uses it",
    { preset: word },
    AgentInfo,
  ),
  "agent.test": method(
    "write",
    "Ask one agent, or each, for one word. That costs a few tokens",
    { name: word.optional() },
    z.array(Finding),
  ),
};
