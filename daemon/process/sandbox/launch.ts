import { existsSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import type { OwnFiles, Site } from "../site.ts";
import { bubblewrapArguments } from "./bubblewrap.ts";
import { linkCargoSettings, withCaches } from "./caches.ts";
import { clearMountPoints, copyOwn, filterSettings, makeMissing } from "./furnish.ts";
import { seatbeltArguments } from "./seatbelt.ts";
import { MOUNTS, survey } from "./survey.ts";

/** The sandbox did not start, so the program never ran. */
export class SandboxError extends Error {
  readonly detail: string;

  constructor(detail: string) {
    super(`The sandbox did not start: ${detail}`);
    this.detail = detail;
  }
}

/** Where the first program inside says `ready`, or the error code with which the command cannot start. */
export const REPORT_FD = 3;

/** An exit code alone cannot tell a fault of the sandbox, or a missing program, from the program's own failure. */
const START = `report() { echo "$1" >&${REPORT_FD} && [ "$1" = ready ] || exit 127; }
case $1 in
  */*) [ -e "$1" ] || report ENOENT; [ -x "$1" ] && [ ! -d "$1" ] || report EACCES ;;
  *) command -v "$1" >/dev/null || report ENOENT ;;
esac
report ready
exec "$@" ${REPORT_FD}>&-`;

/** The shell stays as pid 1, which ignores SIGTERM and reaps orphans. Its own remarks on a signal are dropped. */
const START_UNDER_INIT = `exec 5>&2 2>/dev/null; (${START} 2>&5 5>&-); exit $?`;

/** What to put before a command to confine it, and its environment. */
export interface Confinement {
  prefix: string[];
  env: Record<string, string>;
}

const TRIES = 3;

/**
 * Has `run` start a command in the sandbox. `installs` is true for `setup`. A path that the policy names, such as another
 * program's socket, may go before bubblewrap mounts on it. The command has not run then, so all is done afresh.
 */
export async function inSandbox<Result>(
  site: Site,
  own: OwnFiles,
  installs: boolean,
  run: (confinement: Confinement) => Promise<Result>,
): Promise<Result> {
  for (let tries = 1; ; tries++) {
    try {
      return await run(await confinement(site, own, installs));
    } catch (error) {
      if (!(error instanceof SandboxError) || tries === TRIES) throw error;
    }
  }
}

async function confinement(site: Site, own: OwnFiles, installs: boolean): Promise<Confinement> {
  const program = sandboxProgram();
  if (program === null) throw new SandboxError(`${MOUNTS ? "bubblewrap" : "sandbox-exec"} is not installed`);
  makeMissing(site, own);
  linkCargoSettings(site);
  const filtered = filterSettings(site, installs);
  const policy = await survey(site, own, { filtered, copied: MOUNTS ? copyOwn(site, own) : [] });
  const env = withCaches(site);

  if (MOUNTS) {
    clearMountPoints(site, policy);
    const prefix = [program, ...bubblewrapArguments(policy, site.cwd), "/bin/sh", "-c", START_UNDER_INIT, "sh"];
    return { prefix, env: { ...env, TMPDIR: "/tmp" } };
  }
  const redirected = Object.fromEntries(
    filtered.flatMap(({ variable, source }) => (variable ? [[variable, source]] : [])),
  );
  const prefix = [program, ...seatbeltArguments(policy), "/bin/sh", "-c", START, "sh"];
  return { prefix, env: { ...env, ...redirected, TMPDIR: site.bounds.temp } };
}

/** Looked up here, since a child's PATH may name its workspace. */
export function sandboxProgram(): string | null {
  const folders = (process.env.PATH ?? "").split(":").filter((folder) => isAbsolute(folder));
  const candidates = MOUNTS ? folders.map((folder) => join(folder, "bwrap")) : ["/usr/bin/sandbox-exec"];
  return candidates.find((path) => existsSync(path)) ?? null;
}
