import { codeOf, messageOf } from "../../shared/errors.ts";
import { formatLargestFiles } from "../files/disk-usage.ts";
import { getFreeSpaceRatio, releaseDiskReserve, updateDiskReserve } from "./disk-reserve.ts";
import type { Parts } from "./parts.ts";

const PROBE_MS = 2000;
const LONGEST_PATIENCE_MS = 10 * 60_000;
const DISK_FULL = "The disk is full";
const FULL = /No space left|ENOSPC|EDQUOT|Disk quota exceeded|Out of diskspace/i;

/** What is wrong with the disk or the store, if that is why `error` was thrown. */
export function storageFault(error: unknown): string | null {
  const code = codeOf(error) ?? "";
  if (code === "SQLITE_FULL" || FULL.test(messageOf(error))) return DISK_FULL;
  if (/^SQLITE_(IOERR|READONLY|BUSY|CANTOPEN)/.test(code)) return `The store cannot be written (${messageOf(error)})`;
  return error instanceof Error && error.cause !== undefined ? storageFault(error.cause) : null;
}

/** Holds the whole queue while the disk is full or the store cannot be written. */
export class DiskGuard {
  #timer: NodeJS.Timeout | undefined;
  #patienceMs = 0;
  readonly #parts: Parts;
  readonly #onRelease: () => void;

  constructor(parts: Parts, onRelease: () => void) {
    this.#parts = parts;
    this.#onRelease = onRelease;
  }

  /** Begins the hold if the state folder's disk, or `folder`'s, is nearly full. Says whether the hold is on. */
  check(folder = this.#parts.paths.state): boolean {
    if (this.#roomWith(folder) < 1) this.#hold(DISK_FULL, folder);
    return this.#parts.queue.diskFault !== null;
  }

  /** Begins the hold if storage is why `error` was thrown, and says whether it is. */
  explains(error: unknown, folder = this.#parts.paths.state): boolean {
    const fault = storageFault(error);
    if (fault) this.#hold(fault, folder);
    return fault !== null;
  }

  /** Runs `write`, which stores a command of the user's. On a full disk it frees the reserve, and runs it again. */
  writeWithReserve<T>(write: () => T): T {
    try {
      return write();
    } catch (error) {
      if (!this.explains(error) || storageFault(error) !== DISK_FULL) throw error;
      releaseDiskReserve(this.#parts.paths.state, "commands");
      return write();
    }
  }

  release(): void {
    this.close();
    updateDiskReserve(this.#parts.paths.state);
    this.#parts.queue.diskFault = null;
    this.#onRelease();
    this.#parts.queue.conditionsChanged();
  }

  close(): void {
    clearInterval(this.#timer);
  }

  #roomWith(folder: string): number {
    return Math.min(getFreeSpaceRatio(this.#parts.paths.state, { hasReserve: true }), getFreeSpaceRatio(folder));
  }

  #hold(fault: string, folder: string): void {
    const { queue, store, paths } = this.#parts;
    if (queue.diskFault !== null) return;
    const isFull = fault === DISK_FULL;
    const largestFiles = isFull ? formatLargestFiles(paths.workspaces) : [];
    const details = `. The largest files in the workspaces are ${largestFiles.join(", ")}. To free that space: xonectl gc`;
    queue.diskFault = largestFiles.length > 0 ? fault + details : fault;
    // A task may need more than the reserve. It would then fill the disk anew at every probe, so wait for more room.
    const tooLittle = isFull ? this.#roomWith(folder) : 0;
    if (isFull) releaseDiskReserve(paths.state, "turns");
    if (tooLittle >= 1) this.#patienceMs = Math.min(this.#patienceMs * 4 + PROBE_MS, LONGEST_PATIENCE_MS);
    const patientUntil = performance.now() + (tooLittle >= 1 ? this.#patienceMs : 0);
    this.#timer = setInterval(() => {
      const needed = performance.now() < patientUntil ? tooLittle + 1 : 1;
      if (this.#roomWith(folder) >= needed && store.isWritable()) this.release();
    }, PROBE_MS);
    queue.conditionsChanged();
  }
}
