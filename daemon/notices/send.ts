import { homedir } from "node:os";
import { locateProgram } from "../agents/setup/programs.ts";
import { formatDuration } from "../config/duration.ts";
import { type UserConfig, variablesOf } from "../config/user.ts";
import { describeExit, runOwn } from "../process/child.ts";
import { withDeadline } from "../process/deadline.ts";
import { childEnvironment } from "../process/environment.ts";
import type { Notice } from "./notice.ts";

const LIMIT_MS = 30_000;
const OUTPUT_BYTES = 1 << 20;
const SHOWN_LENGTH = 300;

/** How a program finds the person's desktop. */
const DESKTOP = ["DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR", "DISPLAY", "WAYLAND_DISPLAY"];

const APPLESCRIPT = ["on run argv", "display notification (item 2 of argv) with title (item 1 of argv)", "end run"];

const desktopProgram = (platform = process.platform) => (platform === "darwin" ? "osascript" : "notify-send");

/** The text goes in arguments of its own, and never into a script. */
export function desktopCommand({ title, message }: Pick<Notice, "title" | "message">, platform = process.platform) {
  const fit = (text: string) => [...text.replace(/[\p{Cc}\s]+/gu, " ")].slice(0, SHOWN_LENGTH).join("");
  const [heading, body] = [fit(`xone: ${title}`), fit(message)];
  const program = desktopProgram(platform);
  if (platform === "darwin") return [program, ...APPLESCRIPT.flatMap((line) => ["-e", line]), "--", heading, body];
  // notify-send reads C escapes in the body, and the desktop then reads markup.
  const escaped = body
    .replaceAll("\\", "\\\\")
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;");
  return [program, "--app-name=xone", "--", heading, escaped];
}

/** The programs that are to get a notice. A machine with no desktop program is no fault. */
export function commandsFor(notice: Notice, { notices: { desktop, command } }: UserConfig): string[][] {
  return [
    ...(desktop && locateProgram(desktopProgram()) ? [desktopCommand(notice)] : []),
    ...(command ? [command] : []),
  ];
}

/** Rejects with the cause if the program fails, or has to be ended. */
export function send(command: string[], notice: Notice, config: UserConfig, parent: AbortSignal): Promise<void> {
  const env = { ...childEnvironment(config), ...variablesOf(config, [...DESKTOP, ...config.notices.pass_env]) };
  const reason = new Error(`It did not end within ${formatDuration(LIMIT_MS)}`);
  return withDeadline({ limitMs: LIMIT_MS, reason, parent }, async (signal) => {
    const stdin = `${JSON.stringify(notice)}\n`;
    const exit = await runOwn({ command, cwd: homedir(), env, stdin, signal, maxBytes: OUTPUT_BYTES });
    signal.throwIfAborted();
    if (exit.code !== 0) throw new Error(`It ${describeExit(exit)}. ${exit.stderr.slice(-SHOWN_LENGTH)}`.trim());
  });
}
