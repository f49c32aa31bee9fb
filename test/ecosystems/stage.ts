import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { chownSync, cpSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { removeTree } from "../../daemon/files/tree.ts";
import { changed } from "../support/play.ts";
import { connect } from "../support/rpc.ts";
import { noSandbox } from "../support/sandbox.ts";
import { cleanEnv, scratch, until } from "../support/scratch.ts";
import { makeXone, run, shell } from "../support/xone.ts";

const NOBODY = 65534;
const DAEMON_FILES = ["package.json", "dist", "node_modules/better-sqlite3"];

// Root may write where a user may not, and needs no user namespace. The other user may be unable to read this checkout.
const copy = scratch();
for (const path of DAEMON_FILES) {
  cpSync(fileURLToPath(new URL(`../../${path}`, import.meta.url)), join(copy, path), { recursive: true });
}
if (process.getuid() === 0) {
  const top = dirname(copy);
  for (const path of ["", ...readdirSync(top, { recursive: true })]) chownSync(join(top, path), NOBODY, NOBODY);
  process.chdir("/");
  process.setgroups([]);
  process.setgid(NOBODY);
  process.setuid(NOBODY);
}

/** A test's options: it is skipped without the sandbox, or if one of these commands fails. */
export function needs(...commands) {
  const failing = commands.find(
    (command) => spawnSync("sh", ["-c", command], { env: cleanEnv(scratch()) }).status !== 0,
  );
  return { skip: noSandbox || (failing !== undefined && `this fails here: ${failing}`) };
}

/** Runs shell code outside xone, to make a lockfile or a package. */
export async function byHand(cwd, code, home = scratch()) {
  const { code: exit, stdout, stderr } = await run(["sh", "-ec", code], { cwd, env: cleanEnv(home) });
  assert.equal(exit, 0, stdout + stderr);
}

/**
 * With default settings and the person's files in `home`, has an agent run `check` and change a file, in two tasks.
 * The detected check must be `check`, and it must pass for both. The first runs `setup` for the agent, the head and the base.
 * The second has the same trees, so it must reuse all three.
 */
export async function assertWorks(t, project, { home = scratch(), check, setups = 3 }) {
  const xone = makeXone(
    t,
    { sandbox: true, repairs: 0, resumes: 0, agents: { local: shell(`${check} >&2 && touch work`) } },
    { HOME: home },
  );
  xone.process = spawn(process.execPath, [join(copy, "dist/xoned.js")], { env: xone.env, stdio: "ignore" });
  xone.call = (await until(() => connect(xone.socket).catch(() => null), "the daemon to listen")).call;
  // Go makes its cache read-only.
  t.after(() => removeTree(xone.home));
  const before = readdirSync(home, { recursive: true });

  for (const expected of [setups, 0]) {
    const { id } = await xone.add(project);
    await until(async () => !["queued", "running"].includes((await xone.get(id)).state), "the task", 300_000);
    const [task, events] = [await xone.get(id), await xone.events(id)];
    assert.equal(
      task.state,
      "done",
      `${task.reason?.message}\n${events.map(({ text, output }) => output ?? text ?? "").join("")}`,
    );
    assert.deepEqual(
      task.evidence.checks.map(({ command, status }) => [command, status]),
      [[check, "passed"]],
    );
    assert.deepEqual(changed(task), ["work"]);
    assert.equal(events.filter(({ type, setup }) => type === "check" && setup).length, expected);
  }
  assert.deepEqual(readdirSync(home, { recursive: true }), before);
}
