import { readdir, readFile, statfs } from "node:fs/promises";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { MB } from "../../shared/limits.ts";
import type { Finding } from "../../shared/status.ts";
import { locateProgram } from "../agents/setup/programs.ts";
import type { UserConfig } from "../config/user.ts";
import { about } from "../doctor/finding.ts";
import { runOwn } from "../process/child.ts";
import { withDeadline } from "../process/deadline.ts";

const GB = 1024 * MB;
/** A few workspaces with their dependencies. */
const ENOUGH_BYTES = 2 * GB;

export const MAKE_ROOM = "Make room, for one with: xonectl gc";

/** Of the disks that hold `folders`, the fullest. */
export async function checkDisk(folders: string[]): Promise<Finding> {
  const { ok, warning, skipped } = about("disk");
  const measure = (folder: string) =>
    statfs(folder).then(
      ({ bavail, bsize, blocks }) => (blocks > 0 ? [{ folder, free: bavail * bsize }] : []),
      () => [],
    );
  const [least] = (await Promise.all(folders.map(measure))).flat().sort((a, b) => a.free - b.free);
  if (!least) return skipped("The free space cannot be read.");
  const free = `${(least.free / GB).toFixed(1)} GB`;
  if (least.free >= ENOUGH_BYTES) return ok(`${free} is free.`);
  return warning(`Only ${free} is free for ${least.folder}. A full disk holds every task.`, MAKE_ROOM);
}

/** Only a command that the config names can be missed. */
export function checkNotices({ notices }: UserConfig): Finding[] {
  const [program] = notices.command ?? [];
  if (program === undefined || locateProgram(program.includes("/") ? resolve(homedir(), program) : program)) return [];
  const message = `The daemon cannot run ${program}, so that command would get no notice.`;
  return [about("notices").warning(message, "Give its absolute path under [notices] in config.toml.")];
}

/** Null if the machine runs on mains power. */
type Battery = { percent: string | undefined } | null;

export async function checkPower(): Promise<Finding> {
  const { ok, warning, skipped } = about("power");
  const battery = await (process.platform === "darwin" ? askPmset() : readSupplies()).catch(() => undefined);
  if (battery === undefined) return skipped("The system does not say.");
  if (battery === null) return ok("No battery is running down.");
  const level = battery.percent ? `, at ${battery.percent}%` : "";
  return warning(`The machine runs on its battery${level}.`, "Plug it in, and leave its lid open.");
}

export async function readSupplies(folder = "/sys/class/power_supply"): Promise<Battery> {
  for (const name of await readdir(folder)) {
    const read = (file: string) =>
      readFile(join(folder, name, file), "utf8").then(
        (text) => text.trim(),
        () => undefined,
      );
    const [status, scope, percent] = await Promise.all(["status", "scope", "capacity"].map(read));
    // A mouse has a battery too.
    if (status === "Discharging" && scope !== "Device") return { percent };
  }
  return null;
}

async function askPmset(): Promise<Battery> {
  const { stdout } = await withDeadline({ limitMs: 5000 }, (signal) =>
    runOwn({ command: ["/usr/bin/pmset", "-g", "batt"], cwd: "/", env: {}, signal }),
  );
  return readPmset(stdout.toString());
}

export function readPmset(printed: string): Battery {
  const source = /drawing from '(.*)'/.exec(printed)?.[1];
  if (source === undefined) throw new Error("pmset names no source of power");
  return source === "AC Power" ? null : { percent: /(\d+)%/.exec(printed)?.[1] };
}
