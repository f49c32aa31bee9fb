import type * as Mcp from "../../mcp/main.ts";
import { runApart } from "../apart.ts";
import { verb } from "../verb.ts";

export const mcp = verb("mcp", {
  summary: "Serve the queue to your own agent, over MCP on stdio",
  details: "The agent can add, list and read tasks and give feedback. It cannot accept, land or loosen the gate.",
  examples: ["xonectl mcp"],
}).action(() => runApart<typeof Mcp>("mcp", undefined));
