import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { stringify } from "smol-toml";
import { connect } from "./rpc.ts";
import { cleanEnv, scratch, until } from "./scratch.ts";

export const XONED = fileURLToPath(new URL("../../dist/xoned.js", import.meta.url));
export const XONECTL = fileURLToPath(new URL("../../dist/xonectl.cjs", import.meta.url));

/** The config of a `command` agent that runs a shell script. */
export const shell = (script, more = {}) => ({ kind: "command", command: ["sh", "-c", script], ...more });

/** Runs a program to its end. */
export async function run(command, { stdin = "", ...options } = {}) {
  const child = spawn(command[0], command.slice(1), options);
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }
  child.stdin.on("error", () => {}).end(stdin);
  const [code] = await once(child, "close");
  return { code, ...output };
}

/** A state folder and a HOME of its own, for the built daemon and CLI. Whatever runs there ends with the test `t`. */
export function makeXone(t, config, env = {}, top = scratch()) {
  const home = join(top, "xone");
  mkdirSync(home);
  mkdirSync(join(top, "home"));
  const xone = {
    home,
    store: join(home, "store/xone.db"),
    socket: join(home, "xone.sock"),
    watchSocket: join(home, "watch.sock"),
    env: { ...cleanEnv(join(top, "home")), XONE_HOME: home, ...env },
    /** The daemon that `start` last started, and all that it has printed. */
    process: null,
    log: "",
    call: null,

    /** Takes the config as an object or as text. Scripts in tests signal through files, so the sandbox is off. */
    configure(next) {
      const text =
        typeof next === "string" ? next : stringify({ sandbox: false, notices: { desktop: false }, ...next });
      writeFileSync(join(top, "next.toml"), text);
      renameSync(join(top, "next.toml"), join(home, "config.toml"));
    },

    async start() {
      const daemon = spawn(process.execPath, [XONED], { env: xone.env, stdio: ["ignore", "pipe", "pipe"] });
      xone.process = daemon;
      for (const stream of [daemon.stdout, daemon.stderr]) {
        stream.on("data", (text) => {
          xone.log += text;
        });
      }
      const connection = await until(
        () => {
          if (daemon.exitCode !== null) throw new Error(`xoned exited:\n${xone.log}`);
          return connect(xone.socket).catch(() => null);
        },
        "the daemon to listen",
        60_000,
        10,
      );
      xone.call = connection.call;
      return xone;
    },

    /** Signals the daemon and resolves with its exit code. */
    async kill(signal = "SIGKILL") {
      const daemon = xone.process;
      if (daemon.exitCode !== null || daemon.signalCode !== null) return daemon.exitCode;
      daemon.kill(signal);
      return (await once(daemon, "exit"))[0];
    },

    cli: (args, options = {}) =>
      run([process.execPath, XONECTL, ...args.map(String)], {
        cwd: top,
        ...options,
        env: { ...xone.env, ...options.env },
      }),

    add: (project, brief = "Do the work", more = {}) => xone.call("task.add", { project, brief, ...more }),
    get: (id) => xone.call("task.get", { id }),

    /** Resolves with the task once `test` holds for it. */
    async when(id, test) {
      let task = null;
      const probe = async () => {
        task = await xone.get(id);
        return test(task) && task;
      };
      return until(probe, String(test)).catch((error) => {
        throw new Error(`${error.message}\n${JSON.stringify(task, null, 1)}\n${xone.log.slice(-3000)}`);
      });
    },
    settled: (id) => xone.when(id, ({ state }) => state !== "queued" && state !== "running"),
    finish: async (...args) => xone.settled((await xone.add(...args)).id),

    async events(id) {
      const events = [];
      for (let more = true; more;) {
        const page = await xone.call("task.log", { id, after: events.length });
        events.push(...page.events);
        more = page.more;
      }
      return events;
    },
  };
  if (config !== undefined) xone.configure(config);
  t.after(async () => {
    if (xone.process) await xone.kill("SIGTERM");
    // The CLI may have started another.
    const other = await connect(xone.socket).catch(() => null);
    if (other) await Promise.all([once(other.socket, "close"), other.call("daemon.shutdown")]).catch(() => {});
  });
  return xone;
}

/** The real daemon, started and connected. */
export const startXone = (t, config, env) => makeXone(t, config, env).start();
