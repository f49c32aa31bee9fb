import { join } from "node:path";
import { EXIT_LOCK_HELD } from "../../shared/errors.ts";
import { xdgFolder } from "../../shared/paths.ts";
import { control, type Job, type Service, STOP_SECONDS } from "./service.ts";

const NO_SYSTEMD = "A service needs a systemd user session, which su and most containers lack. xoned runs without one.";
const REINSTALL = "If Node or xone has moved, run xonectl service install. To do without: xonectl service uninstall";
const LINGER = "It stops when you log out. To keep it running, and start it at boot: loginctl enable-linger";

const literal = (text: string) => text.replaceAll("%", "%%");
const quoted = (text: string) => `"${literal(text).replace(/["\\]/g, "\\$&")}"`;

/** systemd refuses a program whose path has a quote or a backslash, but takes any argument. */
const commandLine = (command: string[]) =>
  ["/bin/sh", "-c", 'exec "$0" "$@"', ...command].map((word) => quoted(word).split("$").join("$$")).join(" ");

function unit({ command, env, log }: Job): string {
  const variables = Object.entries(env).map(([name, value]) => `Environment=${quoted(`${name}=${value}`)}`);
  return `# Written by xonectl service install, which replaces it. Put changes in a drop-in: systemctl --user edit
[Unit]
Description=xone, which runs coding agents unattended
StartLimitIntervalSec=60
StartLimitBurst=10

[Service]
Type=exec
ExecStart=${commandLine(command)}
${variables.join("\n")}
StandardOutput=append:${literal(log)}
StandardError=inherit
Restart=on-failure
RestartSec=2
# Another daemon has the state folder.
RestartPreventExitStatus=${EXIT_LOCK_HELD}
# SIGTERM goes to the daemon alone, which ends its agents and commits their work.
KillMode=mixed
TimeoutStopSec=${STOP_SECONDS}
# A check that runs out of memory fails its own task only.
OOMPolicy=continue

[Install]
WantedBy=default.target
`;
}

export function systemdService(stem: string): Service {
  const name = `${stem}.service`;
  const file = join(xdgFolder(process.env.XDG_CONFIG_HOME, ".config"), "systemd/user", name);
  const systemctl = (args: string[], next = NO_SYSTEMD) => control(["systemctl", "--user", ...args], next);
  return {
    name,
    file,
    text: unit,
    // By its path, since systemd may not share the shell's XDG_CONFIG_HOME. This also has it read again.
    load: async () => void (await systemctl(["enable", file])),
    async unload() {
      await systemctl(["stop", name]);
      await systemctl(["disable", name]);
    },
    async start() {
      // Failed starts count against a limit. A unit that has none may not be loaded, and then this fails.
      await systemctl(["reset-failed", name]).catch(() => {});
      await systemctl(["start", name], REINSTALL);
    },
    async standing() {
      const shown = await systemctl(["show", "--property=MainPID,ExecMainStatus", name]);
      const number = (property: string) => Number(shown.match(new RegExp(`^${property}=(\\d+)`, "m"))?.[1] ?? 0);
      return { pid: number("MainPID") || null, exitCode: number("ExecMainStatus") };
    },
    async advice() {
      const question = ["loginctl", "show-user", String(process.getuid?.()), "--property=Linger"];
      return (await control(question, "").catch(() => "")).includes("Linger=yes") ? [] : [LINGER];
    },
  };
}
