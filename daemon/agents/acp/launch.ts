import { realpath } from "node:fs/promises";
import { join } from "node:path";
import type { Paths } from "../../../shared/paths.ts";
import type { AcpConfig } from "../../config/user.ts";
import type { TurnContext } from "../agent.ts";
import type { Preparation } from "./presets/preset.ts";
import { PRESETS } from "./presets.ts";

export interface AcpSetting {
  /** The config's `env` and `pass_env`. */
  env: Record<string, string>;
  /** The value of `api_key_env`. */
  apiKey: string | undefined;
  paths: Paths;
  threadFormat: string | null;
}

/** What programs tend to call a mode that changes nothing. */
const READ_ONLY_MODES = ["read-only", "readonly", "read_only", "ask", "plan"];

/** The environment, files and modes with which a program takes one turn. */
export async function prepareLaunch(
  config: AcpConfig,
  { env: given, apiKey, paths }: AcpSetting,
  { role, site }: TurnContext,
): Promise<Preparation> {
  const env = { ...given, ...keyFor(config, apiKey) };
  if (!config.preset) {
    const own = { writable: [], readable: [], frozen: [], copied: [] };
    return { env, own, modes: role === "judge" ? READ_ONLY_MODES : [] };
  }
  const whole: Record<string, string> = { ...site.env, ...env };
  const prepared = await PRESETS[config.preset].prepare({
    role,
    confined: site.confined,
    hasKey: apiKey !== undefined,
    root: site.root,
    workspaces: await realpath(paths.workspaces).catch(() => paths.workspaces),
    home: whole.HOME ?? site.bounds.home,
    env: whole,
  });
  const readable = [...prepared.own.readable, join(paths.adapters, config.preset)];
  return { ...prepared, env: { ...prepared.env, ...env }, own: { ...prepared.own, readable } };
}

function keyFor({ preset, api_key_env: name }: AcpConfig, key: string | undefined): Record<string, string> {
  if (name === undefined || key === undefined) return {};
  const read = preset ? PRESETS[preset].keyVariables : [];
  return { [read.includes(name) ? name : (read[0] ?? name)]: key };
}
