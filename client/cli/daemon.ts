import { Refusal } from "../../shared/errors.ts";
import type { MethodName, Params, Result } from "../../shared/methods.ts";
import { resolvePaths } from "../../shared/paths.ts";
import type { Status } from "../../shared/status.ts";
import { version } from "../../shared/version.ts";
import { type Connection, connect, connectIfRunning, Disconnected } from "../connection.ts";
import type { Link } from "../reconnect.ts";
import { installedService } from "../service/locate.ts";
import { startDaemon } from "../start.ts";
import { oneLine } from "../words.ts";
import { stderr } from "./terminal/screen.ts";
import { statusLine } from "./terminal/status-line.ts";
import { warning } from "./views/phrases.ts";

/** How long a watcher waits for a daemon that has gone. */
const RESTART_MS = 30_000;

/** Longer than the daemon gives npm or an agent. */
const PATIENT_MS = 12 * 60_000;

/** A person asks for the status when the daemon seems stuck, so that must not hang too. */
export const STATUS_MS = 5000;

export const LOST = `The daemon went away. Waiting ${RESTART_MS / 1000} s for it to come back.`;

const mayStart = () => process.env.XONE_NO_START !== "1";

/** A socket to use in place of the state folder's, such as another machine's `watch.sock` that ssh forwards. */
const givenSocket = () => process.env.XONE_SOCKET || null;

export const socketFor = (access: "read" | "write") =>
  givenSocket() ?? resolvePaths()[access === "read" ? "watchSocket" : "socket"];

async function reach(socket: string, start: boolean): Promise<Connection> {
  const daemon = await open(socket, start);
  // Not awaited: it travels with the verb's own request, which also reports any failure.
  daemon.call("daemon.status", {}).then(noticeVersion, () => {});
  return daemon;
}

let noticed = false;

async function noticeVersion({ version: theirs }: Status): Promise<void> {
  if (theirs === version || noticed) return;
  noticed = true;
  // A service's file may name another copy of xone, which a restart would only start again.
  const next = givenSocket()
    ? "Use the same version on both machines."
    : `To replace it: xonectl ${(await installedService(resolvePaths())) ? "service install" : "shutdown"}`;
  stderr.write(warning(`The daemon is version ${theirs}, and xonectl is ${version}. ${next}`, stderr.width));
}

async function open(socket: string, start: boolean): Promise<Connection> {
  if (givenSocket()) {
    const daemon = await connectIfRunning(socket);
    if (daemon) return daemon;
    throw new Refusal("no-daemon", `Nothing listens at ${socket}`, "Forward it again, or unset XONE_SOCKET.");
  }
  if (!start || !mayStart()) return connect(socket);
  return (await connectIfRunning(socket)) ?? startDaemon(resolvePaths(), socket);
}

/** Runs `use` with a connection to the daemon, which is started if it has to be and `start` allows it. */
export async function withDaemon<Value>(use: (daemon: Connection) => Promise<Value>, { start = true } = {}) {
  const daemon = await reach(socketFor("write"), start);
  try {
    return await use(daemon);
  } catch (error) {
    if (!(error instanceof Disconnected && givenSocket())) throw error;
    throw new Refusal("no-daemon", `No daemon answered behind ${givenSocket()}`, "Start it on its own machine.");
  } finally {
    daemon.close();
  }
}

export function ask<Name extends MethodName>(name: Name, params: Params<Name>): Promise<Result<Name>> {
  return withDaemon((daemon) => daemon.call(name, params));
}

/** `ask`, for a method that may take minutes. A terminal is shown what it is `doing`. */
export async function askPatiently<Name extends MethodName>(doing: string, name: Name, params: Params<Name>) {
  const status = statusLine(() => doing);
  return withDaemon((daemon) => daemon.call(name, params, PATIENT_MS)).finally(status.stop);
}

/** The longest that a timer can wait. The daemon has a deadline for each step. */
const UNBOUNDED_MS = 2 ** 31 - 1;

/** `ask`, for a method that runs checks. A terminal is shown what the daemon says that it is doing. */
export async function askWithProgress<Name extends MethodName>(first: string, name: Name, params: Params<Name>) {
  let doing = first;
  const status = statusLine(() => doing);
  const follow = async (daemon: Connection) => {
    for await (const [{ text }] of daemon.notifications("land.event")) doing = oneLine(text);
  };
  return withDaemon((daemon) => {
    follow(daemon);
    return daemon.call(name, params, UNBOUNDED_MS);
  }).finally(status.stop);
}

/** A link through the read-only socket, for the verbs that only watch. */
export async function watchLink(onLost: () => void): Promise<Link> {
  const socket = socketFor("read");
  const reopen = () => connectIfRunning(socket);
  return { connection: await reach(socket, true), reopen, patienceMs: RESTART_MS, onLost };
}
