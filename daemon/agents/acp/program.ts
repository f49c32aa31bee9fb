import { join } from "node:path";
import type { Paths } from "../../../shared/paths.ts";
import type { AcpConfig, PresetName } from "../../config/user.ts";
import { quoteShellWord } from "../../process/quote.ts";
import { locateProgram } from "../setup/programs.ts";
import { PRESETS } from "./presets.ts";

/** Where `xonectl agent install` puts a preset's program. It is on no agent's PATH. */
export const adapterBin = (preset: PresetName, paths: Paths) => join(paths.adapters, preset, "node_modules", ".bin");

export const commandOf = ({ command, preset }: AcpConfig): string[] =>
  command ?? (preset ? PRESETS[preset].command : []);

/** The command line that starts the agent, with its program as an absolute path; null if it is not installed. */
export function findProgram(config: AcpConfig, paths: Paths): string[] | null {
  const { preset, env } = config;
  const [program = "", ...args] = commandOf(config);
  const ofPreset = preset && program === PRESETS[preset].command[0];
  const found = (ofPreset && locateProgram(program, adapterBin(preset, paths))) || locateProgram(program, env.PATH);
  return found ? [found, ...args] : null;
}

/** What the person runs to log in. One who lacks the agent's own tool has it in the adapter. */
export function loginCommand(name: PresetName, paths: Paths): string {
  const { tool, login, adapterLogin = login } = PRESETS[name];
  const [program = "", ...args] = adapterLogin.split(" ");
  const installed = !locateProgram(tool) && locateProgram(program, adapterBin(name, paths));
  return installed ? [quoteShellWord(installed), ...args].join(" ") : login;
}
