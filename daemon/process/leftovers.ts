import { execFile } from "node:child_process";
import { createHash, randomUUID } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import { setTimeout as delay } from "node:timers/promises";
import { promisify } from "node:util";

/**
 * Every child carries a mark in its environment, and its descendants inherit it. A mark outlives `setsid` and the
 * daemon's death and, unlike a stored pid, can never come to mean somebody else's process.
 */
const VARIABLE = "XONE_MARK";

/** How long a process has between SIGTERM and SIGKILL. */
export const GRACE_MS = 2000;

/** A process that SIGKILL has not ended by then is stuck in the kernel, where it runs no more code. */
const GIVE_UP_MS = 10_000;

let family = `${randomUUID()}/`;

/** Ends what earlier daemons of this state folder left running, and marks this one's children alike. Needs the lock. */
export async function inheritProcesses(stateFolder: string): Promise<number> {
  family = `${createHash("sha256").update(stateFolder).digest("hex").slice(0, 16)}/`;
  return endAllChildren();
}

/** SIGTERM first, so that git removes its lock files. */
export function endAllChildren(): Promise<number> {
  return endProcesses(family, "SIGTERM");
}

export function newMark(): { value: string; env: Record<string, string> } {
  const value = family + randomUUID();
  return { value, env: { [VARIABLE]: value } };
}

/** Ends every process whose mark starts with `mark`, and the groups they lead. Returns how many there were. */
export async function endProcesses(mark: string, first: "SIGTERM" | "SIGKILL"): Promise<number> {
  const seen = new Set<number>();
  const started = performance.now();
  for (let waited = 0; waited < GIVE_UP_MS; waited = performance.now() - started) {
    const pids = (await findMarked(`${VARIABLE}=${mark}`)).filter((pid) => pid !== process.pid);
    if (pids.length === 0) break;
    const signal = waited < GRACE_MS ? first : "SIGKILL";
    for (const pid of pids) {
      if (signal === "SIGTERM" && seen.has(pid)) continue;
      seen.add(pid);
      signalGroup(pid, signal);
      send(pid, signal);
    }
    await delay(5);
  }
  return seen.size;
}

export function signalGroup(leader: number, signal: NodeJS.Signals): void {
  send(-leader, signal);
}

function send(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It is gone already, or leads no group.
  }
}

async function findMarked(needle: string): Promise<number[]> {
  if (process.platform !== "linux") {
    const { stdout } = await promisify(execFile)("/bin/ps", ["-xEww", "-o", "pid=,command="], { maxBuffer: 2 ** 28 });
    return stdout.split("\n").flatMap((line) => (line.includes(needle) ? [Number.parseInt(line, 10)] : []));
  }
  const pids = (await readdir("/proc")).map(Number).filter(Number.isInteger);
  const environments = await Promise.all(pids.map((pid) => readFile(`/proc/${pid}/environ`, "latin1").catch(() => "")));
  return pids.filter((_, index) => environments[index]?.includes(needle));
}
