import { createAcpAgent } from "../../../../daemon/agents/acp/index.ts";
import { UserConfig } from "../../../../daemon/config/user.ts";
import { resolvePaths } from "../../../../shared/paths.ts";
import { scriptedProgram } from "../../../support/acp.ts";
import { scratch } from "../../../support/scratch.ts";
import { turnIn } from "../model/turn.ts";

export function agentFor(table, { paths = resolvePaths({ XONE_HOME: scratch() }), apiKey } = {}) {
  const config = UserConfig.parse({ agents: { it: table } }).agents.get("it");
  return createAcpAgent(config, { env: config.env, apiKey, paths, threadFormat: "acp" });
}

/** A `TurnContext` that also records, in `sent`, the messages that were marked so. */
export function acpTurn(more = {}) {
  const turn = turnIn({}, more);
  turn.sent = [];
  turn.thread.markSent = async (messages) => turn.sent.push(...messages);
  return turn;
}

/** A scripted program and a turn for it. Each `run` is one more turn in the same thread. */
export function cast(prompts, { table, turn: more, apiKey, ...script } = {}) {
  const program = scriptedProgram(prompts, script);
  const turn = acpTurn(more);
  return { program, turn, run: () => agentFor(program.agent(table), { apiKey }).runTurn(turn) };
}
