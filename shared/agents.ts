import * as z from "zod";
import { word } from "./methods/params.ts";

const Fault = z.object({ message: z.string(), next: z.string() });

/** The ways to name a new agent. What is left out is filled in with what is usual. */
export const AgentChoice = z.object({
  preset: word.optional().describe("An ACP agent that xone knows, such as claude"),
  provider: word.optional(),
  model: z.string().optional(),
  baseUrl: z.string().optional(),
  apiKeyEnv: z.string().optional().describe("The name of the variable that holds its key"),
  command: z.string().optional().describe("A shell command that reads its prompt on stdin"),
});
export type AgentChoice = z.infer<typeof AgentChoice>;

export const AgentInfo = z.object({
  name: z.string(),
  kind: z.enum(["model", "acp", "command"]),
  title: z.string().describe("The product, the provider or the command"),
  model: z.string().nullable().describe("Null: the agent's own choice"),
  billing: z.string().describe("Who pays for its work"),
  keyVariable: z.string().nullable(),
  isDefault: z.boolean(),
  installed: z.boolean(),
  package: z.string().nullable().describe("What agent.install would fetch"),
  fault: Fault.nullable().describe("What is known to stop it, without running it"),
});
export type AgentInfo = z.infer<typeof AgentInfo>;

/** An agent whose program or key is there. */
export const Offer = AgentInfo.extend({
  choice: AgentChoice.describe("What agent.add takes to configure it"),
  inUse: z.boolean().describe("A configured agent has this preset or provider"),
});
export type Offer = z.infer<typeof Offer>;
