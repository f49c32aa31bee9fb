import { existsSync } from "node:fs";
import { mkdir, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Refusal } from "../../../shared/errors.ts";
import type { PresetName } from "../../config/user.ts";
import { removeTree } from "../../files/tree.ts";
import { describeExit, runOwn } from "../../process/child.ts";
import { withDeadline } from "../../process/deadline.ts";
import { childEnvironment } from "../../process/environment.ts";
import { PRESETS, type Preset } from "../acp/presets.ts";
import { adapterBin } from "../acp/program.ts";
import type { Settings } from "./describe.ts";
import { locateProgram, RESTART_FOR_PATH } from "./programs.ts";

const LIMIT_MINUTES = 10;

const underWay = new Map<PresetName, Promise<void>>();

/** Installs a preset's pinned program. What was there stays until the new one is whole. A second caller joins in. */
export function installAdapter(preset: PresetName, settings: Settings): Promise<void> {
  const installing = underWay.get(preset) ?? install(preset, settings).finally(() => underWay.delete(preset));
  underWay.set(preset, installing);
  return installing;
}

async function install(name: PresetName, { config, paths }: Settings): Promise<void> {
  const preset = PRESETS[name];
  const staging = join(paths.adapters, ".staging");
  const [fresh, old, home] = [join(staging, name), join(staging, `${name}.old`), join(paths.adapters, name)];
  const clear = () => Promise.all([removeTree(fresh), removeTree(old)]);
  const again = `xonectl agent install ${name}`;

  await clear();
  try {
    await mkdir(fresh, { recursive: true });
    await writeFile(join(fresh, "package.json"), JSON.stringify(manifestOf(preset), null, 2));
    await runNpm(fresh, childEnvironment(config, { installs: true }), again);
    const bin = adapterBin(name, { ...paths, adapters: staging });
    const [program = ""] = preset.command;
    if (!locateProgram(program, bin)) {
      const next = `See that npm's config has neither ignore-scripts nor bin-links=false.\n${again}`;
      throw new Refusal("config", `npm finished, but left no program named ${program}.`, next);
    }
    if (existsSync(home)) await rename(home, old);
    await rename(fresh, home);
  } finally {
    await clear();
  }
}

function manifestOf(preset: Preset) {
  const at = preset.package.lastIndexOf("@");
  const name = preset.package.slice(0, at);
  const dependencies = { [name]: preset.package.slice(at + 1) };
  // OpenCode puts its binary in place with an install script, which a newer npm may run only if it is named here.
  return { private: true, dependencies, allowScripts: { [name]: true } };
}

async function runNpm(cwd: string, env: Record<string, string>, again: string): Promise<void> {
  const npm = locateProgram("npm");
  if (!npm) throw new Refusal("config", "npm is not on the daemon's PATH.", `Install it. ${RESTART_FOR_PATH}`);
  // Binaries come as optional dependencies.
  const command = [npm, "install", "--include=optional", "--no-audit", "--no-fund"];
  const reason = new Refusal("limit", `npm did not finish within ${LIMIT_MINUTES} minutes.`, again);
  const result = await withDeadline({ limitMs: LIMIT_MINUTES * 60_000, reason }, async (signal) => {
    const result = await runOwn({ command, cwd, env, signal });
    signal.throwIfAborted();
    return result;
  });
  if (result.code === 0) return;
  const errors = [...result.stderr.matchAll(/^npm error (.+)/gm)].map(([, line]) => line);
  const complaint = (errors.length > 0 ? errors.slice(0, 6) : result.stderr.trim().split("\n").slice(-3)).join("\n");
  throw new Refusal("config", `npm ${describeExit(result)}, so nothing was installed.\n${complaint}`.trim(), again);
}
