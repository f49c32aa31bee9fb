import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";
import { Refusal } from "./errors.ts";

export type Paths = ReturnType<typeof resolvePaths>;

// Node cuts a longer socket path without a word.
const SOCKET_PATH_BYTES = process.platform === "darwin" ? 103 : 107;

const STATE = ".local/state";

export const xdgFolder = (value: string | undefined, fallback: string) =>
  value && isAbsolute(value) ? value : join(homedir(), fallback);

/** The state folder when no variable moves it. */
export const usualState = () => join(homedir(), STATE, "xone");

/** Sockets live in the state folder, because XDG_RUNTIME_DIR goes at logout and the daemon stays. */
export function resolvePaths(env: NodeJS.ProcessEnv = process.env) {
  const folder = (xdg: string | undefined, fallback: string) =>
    env.XONE_HOME ? resolve(env.XONE_HOME) : join(xdgFolder(xdg, fallback), "xone");
  const state = folder(env.XDG_STATE_HOME, STATE);
  const watchSocket = join(state, "watch.sock");
  if (Buffer.byteLength(watchSocket) > SOCKET_PATH_BYTES) {
    throw new Refusal(
      "config",
      `The socket path ${watchSocket} is longer than the ${SOCKET_PATH_BYTES} bytes that this system allows.`,
      "Set XONE_HOME to a shorter path.",
    );
  }
  const settings = folder(env.XDG_CONFIG_HOME, ".config");
  return {
    state,
    config: join(settings, "config.toml"),
    keys: join(settings, "keys.env"),
    socket: join(state, "xone.sock"),
    watchSocket,
    /** In a folder of its own, or each write would wake those who watch the config and the inbox. */
    store: join(state, "store/xone.db"),
    lock: join(state, "xone.lock"),
    pid: join(state, "xoned.pid"),
    log: join(state, "xoned.log"),
    inbox: join(state, "inbox"),
    tasks: join(state, "tasks"),
    workspaces: join(state, "workspaces"),
    /** The prefix under which `xonectl agent install` puts each preset's program, in a folder of its name. */
    adapters: join(state, "adapters"),
  };
}
