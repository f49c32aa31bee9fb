import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isAlive } from "../support/play.ts";
import { cleanEnv, scratch } from "../support/scratch.ts";

/** Every git call that writes, as a shell pattern. The store's write of a commit lies between two of them. */
const CALLS = {
  fill: "*read-tree*",
  stage: "*update-index*",
  tree: "*write-tree*",
  "checkpoint ref": "*update-ref*/checkpoints-*",
  "turn ref": "*update-ref*/turn-*",
  "rewind ref": "*update-ref*/rewind-*",
  "branch lookup": "*for-each-ref*/published*",
  branch: "*update-ref*--stdin*",
};

/** Every git call of a landing that writes. The store's two writes lie on either side of the last two. */
export const LANDING_CALLS = {
  merge: "*merge-tree*",
  "hooks' tree": "*write-tree*",
  "draft ref": "*update-ref*/draft*",
  commit: "*commit-tree*",
  "commit ref": "*update-ref*/landing-*",
  checkout: "*merge*--ff-only*",
  ref: "*update-ref*refs/heads/main*",
};

export const stepsOf = (calls) => Object.keys(calls).flatMap((call) => [`before ${call}`, `after ${call}`]);

/** Those that the random workload kills at. */
const { commit, checkout, ref } = LANDING_CALLS;
const MOVES = { "landing commit": commit, "target's checkout": checkout, "target's ref": ref };
export const LANDING_STEPS = stepsOf(MOVES);
export const STEPS = [...stepsOf(CALLS), ...LANDING_STEPS];

/** A `git` for the daemon's PATH that, once armed with a step, kills the daemon there. */
export function tripwire(calls = { ...CALLS, ...MOVES }) {
  const folder = scratch();
  const armed = join(folder, "armed");
  const real = execFileSync("sh", ["-c", "command -v git"], { env: cleanEnv(), encoding: "utf8" }).trim();
  const cases = Object.entries(calls).map(([call, pattern]) => `${pattern}) call="${call}";;`);
  const script = `#!/bin/sh
[ -e ${armed} ] && [ -z "$XONE_TASK" ] || exec ${real} "$@"
case "$*" in ${cases.join(" ")} esac
at() { [ "$(cat ${armed} 2>/dev/null)" = "$1 $call" ] && rm ${armed} 2>/dev/null && kill -KILL $PPID; }
at before && exit 1
${real} "$@"; status=$?
at after
exit $status
`;
  writeFileSync(join(folder, "git"), script, { mode: 0o755 });
  return {
    folder,
    arm: (step) => writeFileSync(armed, step),
    /** Says whether it had fired. */
    disarm() {
      const fired = !existsSync(armed);
      rmSync(armed, { force: true });
      return fired;
    },
  };
}

/** The live processes that this suite's daemons of a life before `life` started. Its HOME tells them from all others. */
export function survivors({ env }, life) {
  return readdirSync("/proc")
    .filter((pid) => /^\d+$/.test(pid))
    .filter((pid) => {
      try {
        const variables = readFileSync(`/proc/${pid}/environ`, "latin1").split("\0");
        const born = variables.find((variable) => variable.startsWith("LIFE="))?.slice(5);
        return variables.includes(`HOME=${env.HOME}`) && Number(born) < life && isAlive(pid);
      } catch {
        return false;
      }
    })
    .map(Number);
}
