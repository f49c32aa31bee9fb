import { spawnSync } from "node:child_process";
import { join } from "node:path";
import type { Refusal } from "../shared/errors.ts";
import type { Params } from "../shared/methods.ts";
import type { Finding } from "../shared/status.ts";
import { NotRunning } from "./connection.ts";

/** What `daemon.doctor` would answer, when no daemon can be reached because of `obstacle`. */
export function examineAlone(params: Params<"daemon.doctor">, obstacle: Refusal): Finding[] {
  // The program gets the environment that a daemon started from here would have.
  const args = [join(import.meta.dirname, "xoned-doctor.js"), JSON.stringify(params)];
  const { status, stdout } = spawnSync(process.execPath, args, { encoding: "utf8" });
  const findings: Finding[] = status === 0 ? JSON.parse(stdout) : [];
  return [daemonFinding(obstacle, findings), ...findings];
}

function daemonFinding(obstacle: Refusal, others: Finding[]): Finding {
  const { message, next } = obstacle;
  const aside = (message: string): Finding => ({ subject: "daemon", status: "skipped", message, next: null });
  if (obstacle instanceof NotRunning && others.length > 0)
    return aside("Not running, so this shell's environment is checked");
  const cause = others.find((other) => other.status === "fault" && message.includes(other.message));
  if (cause) return aside(`It cannot start, because of the ${cause.subject} file`);
  return { subject: "daemon", status: "fault", message, next };
}
