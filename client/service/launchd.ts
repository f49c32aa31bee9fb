import { homedir } from "node:os";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { Refusal } from "../../shared/errors.ts";
import { control, type Job, type Service, STOP_SECONDS } from "./service.ts";

const NO_DESKTOP = "A service needs you to be logged in at this Mac's desktop. xoned runs without one.";
const PROBE_MS = 100;

const string = (text: string) => `<string>${text.replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`)}</string>`;

function plist(label: string, { command, env, log }: Job): string {
  const variables = Object.entries(env).map(([name, value]) => `<key>${name}</key>${string(value)}`);
  return `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key>${string(label)}
  <key>ProgramArguments</key>
  <array>
    ${command.map(string).join("\n    ")}
  </array>
  <key>EnvironmentVariables</key>
  <dict>
    ${variables.join("\n    ")}
  </dict>
  <key>StandardOutPath</key>${string(log)}
  <key>StandardErrorPath</key>${string(log)}
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <key>ExitTimeOut</key><integer>${STOP_SECONDS}</integer>
  <key>ProcessType</key><string>Interactive</string>
</dict>
</plist>
`;
}

export function launchdService(stem: string): Service {
  const name = `local.${stem}`;
  const file = join(homedir(), "Library/LaunchAgents", `${name}.plist`);
  const domain = `gui/${process.getuid?.()}`;
  const target = `${domain}/${name}`;
  const launchctl = (...args: string[]) => control(["launchctl", ...args], NO_DESKTOP);
  /** Null if it is not loaded. */
  const describe = () => launchctl("print", target).catch(() => null);

  async function unload() {
    if ((await describe()) === null) return;
    // It may return, and even fail, while the daemon is still stopping.
    await launchctl("bootout", target).catch(() => {});
    for (let waited = 0; (await describe()) !== null; waited += PROBE_MS) {
      if (waited > STOP_SECONDS * 1000)
        throw new Refusal("service", `${name} did not stop.`, `launchctl bootout ${target}`);
      await delay(PROBE_MS);
    }
  }

  return {
    name,
    file,
    text: (job) => plist(name, job),
    async load() {
      await unload();
      await launchctl("enable", target);
      await launchctl("bootstrap", domain, file);
    },
    unload,
    async start() {
      if ((await describe()) === null) await launchctl("bootstrap", domain, file);
      await launchctl("kickstart", target);
    },
    async standing() {
      const shown = await describe();
      // That is no answer if there is no launchd to ask.
      if (shown === null) await launchctl("print-disabled", domain);
      const number = (field: string) => Number(shown?.match(new RegExp(`^\\s*${field} = (\\d+)`, "m"))?.[1] ?? 0);
      return { pid: number("pid") || null, exitCode: number("last exit code") };
    },
    advice: async () => [],
  };
}
