import { existsSync } from "node:fs";
import type { Paths } from "../../shared/paths.ts";
import type { Finding } from "../../shared/status.ts";
import { readKeys } from "../config/keys.ts";
import { readToml } from "../config/toml.ts";
import { UserConfig } from "../config/user.ts";
import { proveSandbox } from "../process/sandbox/proof.ts";
import { about } from "./finding.ts";

/** A finding, and what was read unless it is a fault. */
type Read<Value> = { finding: Finding; value?: Value };

/** Reads the file as it is now, not the last good one that a daemon may be using. */
export function checkConfig({ config: path }: Paths): Read<UserConfig> {
  const { ok, skipped, thrown } = about("config");
  try {
    const value = readToml(path, UserConfig);
    return { finding: existsSync(path) ? ok(path) : skipped(`There is no ${path}`), value };
  } catch (error) {
    return { finding: thrown(error) };
  }
}

export function checkKeys({ keys: path }: Paths): Read<UserConfig["keys"]> {
  const { ok, skipped, thrown } = about("keys");
  try {
    const value = readKeys(path);
    // Only the count: a key that was pasted without its name could pass for a name.
    const { length } = Object.keys(value);
    const finding = existsSync(path) ? ok(`${length} in ${path}`) : skipped("None is saved in keys.env");
    return { finding, value };
  } catch (error) {
    return { finding: thrown(error) };
  }
}

export async function checkSandbox(config: UserConfig, paths: Paths): Promise<Finding> {
  const { ok, warning, fault } = about("sandbox");
  if (!config.sandbox) {
    return warning(
      "It is off, so agents can read and change all that you can.",
      "Remove sandbox = false from config.toml.",
    );
  }
  const problem = await proveSandbox(config, paths);
  return problem ? fault(problem.message, problem.next) : ok("It confines agents, set-up and checks");
}
