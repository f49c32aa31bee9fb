import { spawnSync } from "node:child_process";
import { dirname, join } from "node:path";
import { UserConfig } from "../../daemon/config/user.ts";
import { runChild } from "../../daemon/process/child.ts";
import { siteAt } from "../../daemon/process/site.ts";
import { resolvePaths } from "../../shared/paths.ts";
import { play } from "./play.ts";
import { cleanEnv, scratch } from "./scratch.ts";

function whyNot() {
  if (process.platform !== "linux") return "these tests need bubblewrap, which only Linux has";
  const args = ["--ro-bind", "/", "/", "--unshare-pid", "--proc", "/proc", "true"];
  const { error, status, stderr } = spawnSync("bwrap", args, { env: cleanEnv(), encoding: "utf8" });
  if (error) return "bubblewrap is not installed";
  return status !== 0 && `bubblewrap does not work here: ${stderr.trim()}`;
}

/** For a test's `skip`: why nothing can be confined here, or false. It does not ask xone, whose faults must fail tests. */
export const noSandbox = whyNot();

/** A site at `root` without a daemon. Its HOME and its state folder are new, and in `bounds.home`. */
export function siteIn(root, config = {}, variables = {}) {
  const home = scratch();
  const place = { workspace: { root, meta: scratch() }, project: null, readable: [] };
  const paths = resolvePaths({ XONE_HOME: join(home, "xone") });
  const env = process.env;
  process.env = { ...cleanEnv(home), ...variables };
  try {
    return siteAt({ ...place, config: UserConfig.parse(config), paths });
  } finally {
    process.env = env;
  }
}

/** `play` with the sandbox on. Its programs can write the files of `cue`, and `config` may open more. */
export async function playConfined(t, config = {}, env = {}) {
  const xone = await play(t, config, env);
  xone.confine = (more = {}) => {
    const sandbox_writable = [dirname(xone.cue.file("any")), ...(more.sandbox_writable ?? [])];
    xone.configure({ ...xone.settings, sandbox: true, ...more, sandbox_writable });
  };
  xone.confine();
  return xone;
}

/** Shell code that prints the name of each probe that succeeds, as `can NAME`. */
export const probing = (probes) =>
  Object.entries(probes)
    .map(([name, code]) => `if (${code}) >/dev/null 2>&1; then echo 'can ${name}'; fi`)
    .join("; ");

export const succeeded = (output) => [...output.matchAll(/^can (.*)$/gm)].map(([, name]) => name);

/** Runs shell code at a site, and resolves with its exit and all that it printed. */
export async function runAt(site, code, more = {}) {
  let output = "";
  const onOutput = (text) => {
    output += text;
  };
  const exit = await runChild(site, {
    command: ["sh", "-c", code],
    signal: AbortSignal.timeout(60_000),
    onOutput,
    ...more,
  });
  return { ...exit, output };
}
