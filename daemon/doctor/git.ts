import type { Finding } from "../../shared/status.ts";
import { locateProgram, RESTART_FOR_PATH } from "../agents/setup/programs.ts";
import { git } from "../git/run.ts";
import { about } from "./finding.ts";

/** The first with `merge-tree --write-tree`. */
const LEAST = { major: 2, minor: 38 };
const INSTALL = `Install git ${LEAST.major}.${LEAST.minor} or later. ${RESTART_FOR_PATH}`;

const { ok, fault, thrown } = about("git");

export async function checkGit(): Promise<Finding> {
  if (!locateProgram("git")) return fault("It is not on the daemon's PATH.", INSTALL);
  return git({ cwd: "/" }, ["--version"]).then(judgeGitVersion, thrown);
}

/** `printed` is what `git --version` printed. */
export function judgeGitVersion(printed: string): Finding {
  const [version, major, minor] = printed.match(/(\d+)\.(\d+)\S*/) ?? [];
  if (!version) return fault("It does not say which version it is.", INSTALL);
  const isNewEnough = (Number(major) - LEAST.major || Number(minor) - LEAST.minor) >= 0;
  return isNewEnough ? ok(`Version ${version}`) : fault(`Version ${version} is too old.`, INSTALL);
}
