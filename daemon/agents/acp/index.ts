import type { AcpConfig } from "../../config/user.ts";
import type { Agent, TurnContext, TurnResult } from "../agent.ts";
import { Conversation } from "./conversation.ts";
import { unavailable } from "./failure.ts";
import { type AcpSetting, prepareLaunch } from "./launch.ts";
import { Memory } from "./memory.ts";
import { moveThread } from "./move.ts";
import { PRESETS } from "./presets.ts";
import { commandOf, findProgram } from "./program.ts";

/** A program that speaks the Agent Client Protocol, as an agent. It is started anew for each turn. */
export function createAcpAgent(config: AcpConfig, setting: AcpSetting): Agent {
  return { threadFormat: setting.threadFormat, runTurn: (turn) => runTurn(config, setting, turn) };
}

async function runTurn(config: AcpConfig, setting: AcpSetting, turn: TurnContext): Promise<TurnResult> {
  const command = findProgram(config, setting.paths);
  if (!command) return { outcome: "cut", ...unavailable(notInstalled(config)), message: "" };
  const preset = config.preset && PRESETS[config.preset];
  const [prepared, memory] = await Promise.all([prepareLaunch(config, setting, turn), Memory.load(turn.thread)]);
  turn.signal.throwIfAborted();

  const launch = { ...prepared, command, dialect: preset ?? {}, model: config.model };
  await moveThread(launch, memory, turn);
  const result = await new Conversation(launch, memory, turn).run();
  if (result.outcome === "completed") return result;
  const next = result.outage?.code === "login" && loginAdvice(config);
  return next ? { ...result, detail: `${result.detail}. ${next}` } : result;
}

function loginAdvice({ preset, api_key_env: key }: AcpConfig): string | undefined {
  return key ? `Check the key in ${key}` : preset && `Log in with: ${PRESETS[preset].login}`;
}

function notInstalled(config: AcpConfig): string {
  const next = config.command
    ? "Install it, or give its full path"
    : `Install it: xonectl agent install ${config.preset}`;
  return `The agent's program, ${commandOf(config)[0]}, was not found on the daemon's PATH. ${next}`;
}
