import { spawn } from "node:child_process";
import { appendFileSync, closeSync, mkdirSync, openSync, readFileSync, statSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { EXIT_LOCK_HELD, Refusal } from "../shared/errors.ts";
import type { Paths } from "../shared/paths.ts";
import { type Connection, connectIfRunning } from "./connection.ts";
import { daemonCommand } from "./service/job.ts";
import { installedService } from "./service/locate.ts";
import type { Service } from "./service/service.ts";

/** Longer than a shutdown, which the new daemon may have to wait out. */
const START_MS = 45_000;
const RESPAWN_MS = 1000;
const PROBE_MS = 10;

/** The exit code or signal that a launched daemon ended with, or null while it runs. */
type Ending = () => Promise<number | string | null>;

/** Starts a daemon that outlives this process, as the service if there is one. Connects once any daemon serves. */
export async function startDaemon(paths: Paths, socket: string): Promise<Connection> {
  const deadline = performance.now() + START_MS;
  const service = await installedService(paths);
  const launch = async () => ({
    logOffset: prepareLog(paths),
    ending: service ? await launchService(service) : launchChild(paths),
    at: performance.now(),
  });
  let daemon = await launch();
  while (performance.now() < deadline) {
    await delay(PROBE_MS);
    const connection = await connectIfRunning(socket);
    if (connection) return connection;
    const ending = await daemon.ending();
    if (ending === EXIT_LOCK_HELD || ending === 0) {
      // Another daemon is starting, and will soon answer, or was shutting down and never will.
      if (performance.now() - daemon.at > RESPAWN_MS) daemon = await launch();
    } else if (ending !== null) {
      throw failedStart(paths, daemon.logOffset, ending, service);
    }
  }
  throw new Refusal("no-daemon", `The daemon did not start within ${START_MS / 1000} s.`, `Read ${paths.log}`);
}

/** Makes the log, for this user alone, and returns its size. */
export function prepareLog(paths: Paths): number {
  mkdirSync(paths.state, { recursive: true, mode: 0o700 });
  appendFileSync(paths.log, "", { mode: 0o600 });
  return statSync(paths.log).size;
}

function launchChild(paths: Paths): Ending {
  const log = openSync(paths.log, "a");
  const [node, program] = daemonCommand();
  const child = spawn(node, [program], {
    // The daemon must not keep the person's folder busy, so a relative XONE_HOME is resolved for it.
    cwd: "/",
    env: { ...process.env, ...(process.env.XONE_HOME && { XONE_HOME: paths.state }) },
    detached: true,
    stdio: ["ignore", log, log],
  });
  child.unref();
  closeSync(log);
  return async () => child.exitCode ?? child.signalCode;
}

async function launchService(service: Service): Promise<Ending> {
  await service.start().catch(({ message, next }) => {
    throw new Refusal("no-daemon", `The service did not start. ${message}`, next);
  });
  let askedAt = performance.now();
  return async () => {
    // Asking takes a process, and most starts are over before that is worth it.
    if (performance.now() - askedAt < RESPAWN_MS / 2) return null;
    const { pid, exitCode } = await service.standing();
    askedAt = performance.now();
    return pid === null ? exitCode : null;
  };
}

function failedStart(paths: Paths, logOffset: number, ending: number | string, service: Service | null): Refusal {
  const log = readFileSync(paths.log);
  // A log that has shrunk was rotated by this start.
  const printed = log.subarray(log.length < logOffset ? 0 : logOffset).toString();
  const [, cause, next] = [...printed.matchAll(/^xoned: (.*)\n(.*)/gm)].at(-1) ?? [];
  const how = typeof ending === "number" ? `exit code ${ending}` : ending;
  const moved = service ? "\nIf Node or xone has moved: xonectl service install" : "";
  const message = `The daemon did not start: ${cause ?? `it ended with ${how}.`}`;
  return new Refusal("no-daemon", message, next || `Read ${paths.log}${moved}`);
}
