import { delimiter, dirname, isAbsolute, join } from "node:path";
import { Refusal } from "../../shared/errors.ts";
import type { Paths } from "../../shared/paths.ts";
import type { Job } from "./service.ts";

/** Variables that name a folder or a file, and so hold no secret. Version managers' shims need theirs. */
const PLACES =
  /^(XDG_(CONFIG|CACHE|DATA|STATE)_HOME|(VOLTA|PNPM|COREPACK|CARGO|RUSTUP|JAVA)_HOME|(NVM|FNM|ASDF|ASDF_DATA|MISE_DATA)_DIR|(PYENV|RBENV)_ROOT|GO(ROOT|PATH)|SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS)$/;
const SETTINGS = /^(LANG|LC_ALL|TZ|XONE_ALLOW_SLEEP)$/;

export const daemonCommand = () => [process.execPath, join(import.meta.dirname, "xoned.js")] as const;

/** The daemon as this shell would start it. Neither systemd nor launchd reads a shell's profile. */
export function jobOf(paths: Paths, env: NodeJS.ProcessEnv): Job {
  const carried = Object.entries(env).flatMap(([name, value = ""]) =>
    (PLACES.test(name) && isAbsolute(value)) || (SETTINGS.test(name) && value) ? [[name, value]] : [],
  );
  // Node's own folder is added, since some version managers put only a short-lived link to it on PATH.
  const folders = new Set([...(env.PATH ?? "").split(delimiter).filter(isAbsolute), dirname(process.execPath)]);
  const job: Job = {
    command: [...daemonCommand()],
    env: {
      PATH: [...folders].join(delimiter),
      ...(env.XONE_HOME && { XONE_HOME: paths.state }),
      ...Object.fromEntries(carried),
    },
    log: paths.log,
  };
  const unfit = [...job.command, job.log, ...Object.values<string>(job.env)].find((text) => /\p{Cc}/u.test(text));
  if (unfit === undefined) return job;
  const cause = `A service's file cannot hold the control character in ${JSON.stringify(unfit)}.`;
  throw new Refusal("service", cause, "Rename that folder, or correct the variable.");
}
