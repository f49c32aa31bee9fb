import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import Sqlite from "better-sqlite3";
import { codeOf, Refusal } from "../../shared/errors.ts";
import type { Paths } from "../../shared/paths.ts";

/** Another daemon owns the state folder. */
export class LockHeld extends Refusal {
  constructor(pid: number | null) {
    const owner = pid === null ? "Another xoned" : `Another xoned (pid ${pid})`;
    super("illegal-state", `${owner} already runs on this state folder.`, "Use it, or end it: xonectl shutdown");
  }
}

const TRIES = 50;

/**
 * Takes the state folder's lock, which the kernel releases however the daemon ends. The lock lasts as long as the
 * returned function is referenced: the garbage collector would close its handle.
 */
export async function takeLock(paths: Paths): Promise<() => void> {
  // Opening this file through fs would drop the lock: POSIX locks belong to the process.
  const handle = new Sqlite(paths.lock, { timeout: 0 });
  for (let tries = 1; !tryLock(handle); tries++) {
    // The winner of a race has yet to write its pid.
    const owner = livePid(paths.pid);
    if (owner !== null || tries === TRIES) {
      handle.close();
      throw new LockHeld(owner);
    }
    await delay(20);
  }
  writeFileSync(paths.pid, `${process.pid}\n`);
  return () => {
    rmSync(paths.pid, { force: true });
    handle.close();
  };
}

function tryLock(handle: Sqlite.Database): boolean {
  try {
    handle.exec("BEGIN EXCLUSIVE");
    return true;
  } catch (error) {
    if (codeOf(error) === "SQLITE_BUSY") return false;
    throw error;
  }
}

function livePid(file: string): number | null {
  try {
    const pid = Number(readFileSync(file, "utf8"));
    return pid > 0 && process.kill(pid, 0) ? pid : null;
  } catch {
    return null;
  }
}
