import { createConnection } from "node:net";
import { codeOf, messageOf, Refusal } from "../shared/errors.ts";
import { lineSplitter } from "../shared/framing.ts";
import { type Connection, connectionOver } from "./channel.ts";

export { type Connection, Disconnected } from "./channel.ts";

/** Nothing listens on the socket, so starting a daemon would help. */
export class NotRunning extends Refusal {
  constructor(cause: string) {
    super("no-daemon", cause, "Start it with any verb that needs it: xonectl ls");
  }
}

export async function connect(path: string): Promise<Connection> {
  const socket = createConnection(path);
  await new Promise((resolve, reject) => {
    // A later error is followed by a close, which is what callers hear of.
    socket.once("connect", resolve).on("error", (error) => reject(diagnose(error, path)));
  });

  return connectionOver({
    isOpen: () => !socket.destroyed,
    send: (message) => void socket.write(`${message}\n`),
    onMessage: (receive) => void socket.on("data", lineSplitter(receive)),
    closed: new Promise((resolve) => socket.on("close", () => resolve())),
    close: () => void socket.destroy(),
  });
}

/** Null if no daemon listens. Any other failure is refused. */
export function connectIfRunning(path: string): Promise<Connection | null> {
  return connect(path).catch((error) => {
    if (error instanceof NotRunning) return null;
    throw error;
  });
}

function diagnose(error: unknown, path: string): Refusal {
  const code = codeOf(error);
  if (code === "ENOENT") return new NotRunning(`The daemon is not running: there is no socket at ${path}`);
  if (code === "ECONNREFUSED") return new NotRunning(`The daemon is not running: it died and left ${path} behind.`);
  const next =
    code === "EACCES"
      ? "Run xonectl as the user who owns that folder, or set XONE_HOME to one of your own."
      : "Make sure that XONE_HOME, if it is set, names a folder.";
  return new Refusal("no-daemon", `The daemon cannot be reached at ${path} (${code ?? messageOf(error)}).`, next);
}
