import { messageOf } from "../../shared/errors.ts";
import type { Finding } from "../../shared/status.ts";
import { locateProgram, RESTART_FOR_PATH } from "../agents/setup/programs.ts";
import type { Commands } from "../config/detect.ts";
import { PROJECT_FILE } from "../config/project.ts";
import { readCommitter } from "../git/committer.ts";
import { commandsAt } from "../project/commands.ts";
import { locateProject } from "../project/locate.ts";
import type { Project } from "../project/project.ts";
import { about } from "./finding.ts";
import { programsOf } from "./shell-line.ts";

/** Whether a task added in `folder` could start, be set up and be checked. Runs none of the project's commands. */
export async function checkProject(folder: string): Promise<Finding[]> {
  const { ok, thrown } = about("project");
  try {
    const { project, target, tip } = await locateProject(folder);
    const commands = await commandsAt(project, tip);
    const isInstalled = (program: string) => locateProgram(program) !== null;
    const found = ok(`${project.folder}, from the branch ${target}`);
    return [found, ...checkCommands(commands, isInstalled), ...(await checkIdentity(project, "landing"))];
  } catch (error) {
    return [thrown(error)];
  }
}

/** A turn's commit needs no identity, so the want of one would otherwise show only at the first landing. */
export function checkIdentity({ repository, config }: Project, subject: string): Promise<Finding[]> {
  const report = about(subject)[config.auto_land ? "fault" : "warning"];
  return readCommitter(repository).then(
    () => [],
    (error) => [report(`Tasks can run but not land. ${messageOf(error)}.`, "git config --global --edit")],
  );
}

export function checkCommands({ setup, checks }: Commands, isInstalled: (program: string) => boolean): Finding[] {
  const runnable = (subject: string, command: string) => {
    const { ok, fault } = about(subject);
    const missing = programsOf(command).filter((program) => !isInstalled(program));
    if (missing.length === 0) return ok(command);
    const message = `\`${command}\` needs what is not on the daemon's PATH: ${missing.join(", ")}.`;
    return fault(message, `Install what is missing. ${RESTART_FOR_PATH}`);
  };
  const none = about("check").warning(
    "None was found, so add needs --check or --no-check.",
    `Put checks = ["your test command"] in ${PROJECT_FILE}`,
  );
  return [
    setup === null ? about("set-up").skipped("None") : runnable("set-up", setup),
    ...(checks.length > 0 ? checks.map((check) => runnable("check", check)) : [none]),
  ];
}
