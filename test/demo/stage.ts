import { existsSync, readFileSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { parse } from "smol-toml";
import { resolvePaths } from "../../shared/paths.ts";
import { scriptedModel } from "../support/model.ts";
import { makeXone } from "../support/xone.ts";
import { SCRIPT, UNSCRIPTED } from "./sample.ts";

/** Slow enough to follow, when somebody is watching. */
const PACE_MS = process.stdout.isTTY ? 700 : 0;

/** A scratch state folder whose agent is the script. `scope.after` takes what must be ended. */
export async function scriptedStage(scope) {
  const steps = [...SCRIPT];
  const model = await scriptedModel(scope, () => delay(PACE_MS, steps.shift() ?? UNSCRIPTED));
  // Without retries, the one dropped connection cuts the turn.
  return makeXone(scope, { agents: { scripted: model.agent("openai-compatible", { retries: 0 }) } });
}

/** A scratch state folder with a copy of the person's config, and their environment for its keys and logins. */
export function ownStage(scope, name) {
  const file = resolvePaths().config;
  if (!existsSync(file)) throw new Error(`There is no config at ${file}. Write one: xonectl init`);
  const config = parse(readFileSync(file, "utf8"));
  const names = Object.keys(config.agents ?? {});
  if (!names.includes(name)) throw new Error(`${file} has no agent "${name}". It has: ${names.join(", ") || "none"}.`);
  const { XONE_HOME: _theirs, ...env } = process.env;
  return makeXone(scope, { sandbox: true, ...config, agent: name }, env);
}
