// Installs the agents' programs, then runs the suite where they can reach nothing but the scripted model.
// Arguments go to the test runner: npm run test:interop -- --test-name-pattern=codex
import { spawnSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { PRESETS } from "../../daemon/agents/acp/presets.ts";
import { scratch } from "../support/scratch.ts";
import { install } from "./install.ts";

if (process.platform !== "linux") throw new Error("The interop suite needs Linux, for its network namespace.");

const cache = process.env.XONE_INTEROP_CACHE ?? join(homedir(), ".cache", "xone-interop");
const programs = Object.fromEntries(Object.keys(PRESETS).map((name) => [name, install(name, cache)]));

// Node's own folder may hold the person's copy of an agent.
const bin = scratch();
symlinkSync(process.execPath, join(bin, "node"));
const env = { PATH: `${bin}:/usr/bin:/bin:/usr/sbin:/sbin`, HOME: scratch(), PROGRAMS: JSON.stringify(programs) };

/** Any user but root borrows the capability to bring up the loopback, and must then drop it for bubblewrap's sake. */
function offline(...args) {
  const root = process.getuid() === 0;
  const borrow = root ? [] : ["--map-current-user", "--keep-caps"];
  const drop = root ? [] : ["setpriv", "--inh-caps=-all", "--ambient-caps=-all"];
  const inside = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh", ...drop, "node", ...args];
  const cwd = fileURLToPath(new URL("../..", import.meta.url));
  const { status, error } = spawnSync("unshare", ["--net", ...borrow, ...inside], { cwd, env, stdio: "inherit" });
  if (error) throw error;
  if (status !== 0) process.exit(status ?? 1);
}

offline(join(programs.opencode, "node_modules/opencode-ai/postinstall.mjs"));
offline(...process.argv.slice(2), "test/interop/suite.ts");
