import type { PresetName } from "../../config/user.ts";
import { claude } from "./presets/claude.ts";
import { codex } from "./presets/codex.ts";
import { gemini } from "./presets/gemini.ts";
import { opencode } from "./presets/opencode.ts";
import type { Preset } from "./presets/preset.ts";

export type { Preset };

export const PRESETS: Record<PresetName, Preset> = { claude, codex, gemini, opencode };
