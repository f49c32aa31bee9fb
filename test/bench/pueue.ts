import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cleanEnv, scratch, until } from "../support/scratch.ts";
import { succeed } from "./measure.ts";

export const pueueVersion = spawnSync("pueue", ["--version"], { encoding: "utf8" }).stdout?.trim();

/** A pueue daemon of its own with its default settings, or undefined if pueue is not on PATH. */
export async function startPueue(t) {
  if (!pueueVersion) return undefined;
  const folder = scratch();
  const [env, config] = [cleanEnv(folder), join(folder, "pueue.yml")];
  const shared = {
    pueue_directory: folder,
    runtime_directory: folder,
    use_unix_socket: true,
    unix_socket_path: join(folder, "s"),
  };
  writeFileSync(config, JSON.stringify({ shared }));
  const command = (...args) => ["pueue", "-c", config, ...args];
  const run = (...args) => succeed(command(...args), env);

  let daemon = null;
  const start = () => {
    daemon = spawn("pueued", ["-c", config], { env, stdio: "ignore" });
    return until(() =>
      run("group").then(
        () => true,
        () => false,
      ),
    );
  };
  const stop = () => daemon.kill() && once(daemon, "exit");
  await start();
  t.after(stop);

  /** Gives it `count` finished tasks, as copies of one that really ran. */
  async function fill(count) {
    await run("add", "--", "true");
    await run("wait");
    await stop();
    const path = join(folder, "state.json");
    const state = JSON.parse(readFileSync(path, "utf8"));
    for (let id = 1; id < count; id++) state.tasks[id] = { ...state.tasks[0], id };
    writeFileSync(path, JSON.stringify(state));
    await start();
  }
  return { command, env, run, fill };
}
