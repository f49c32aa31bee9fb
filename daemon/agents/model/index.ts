import type { ModelConfig } from "../../config/user.ts";
import type { Agent } from "../agent.ts";
import { runRounds } from "./loop.ts";
import { connect } from "./provider.ts";
import { useProxies } from "./proxy.ts";

/** xone's own coding agent. It knows no key but `apiKey` and no address but the config's or the provider's usual one. */
export function createModelAgent(config: ModelConfig, apiKey: string | undefined): Agent {
  const provider = connect(config, apiKey);
  return {
    threadFormat: "model",
    async runTurn(turn) {
      // The request would be refused, so the project's text need not leave the machine.
      if (!apiKey && !config.base_url) throw new Error(`There is no API key for ${config.provider}.`);
      useProxies();
      return runRounds(provider, turn);
    },
  };
}
