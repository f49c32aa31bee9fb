import type { Params } from "../../shared/methods.ts";
import type { Paths } from "../../shared/paths.ts";
import type { Finding } from "../../shared/status.ts";
import { UserConfig } from "../config/user.ts";
import { checkAgents } from "./agents.ts";
import { about, isFault } from "./finding.ts";
import { checkGit } from "./git.ts";
import { checkProject } from "./project.ts";
import { checkConfig, checkKeys, checkSandbox } from "./settings.ts";

/** Every check, in this process's environment. It needs no store, so it also runs where no daemon can start. */
export async function examine(paths: Paths, { project, trial = true }: Params<"daemon.doctor">): Promise<Finding[]> {
  const [file, keys] = [checkConfig(paths), checkKeys(paths)];
  const config = { ...(file.value ?? UserConfig.parse({})), keys: keys.value };
  const [git, sandbox] = await Promise.all([checkGit(), checkSandbox(config, paths)]);

  // What depends on a fault is skipped, so that each fault is reported once.
  const agents =
    file.value && keys.value
      ? checkAgents({ config, paths }, trial && !isFault(sandbox))
      : [about("agents").skipped("Not checked until the files above can be read")];
  const { skipped } = about("project");
  const projects =
    project === undefined ? [] : isFault(git) ? [skipped("Not checked without git")] : checkProject(project);
  return [git, file.finding, keys.finding, sandbox, ...(await Promise.all([agents, projects])).flat()];
}
