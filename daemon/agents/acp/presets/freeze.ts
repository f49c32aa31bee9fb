import { readdir } from "node:fs/promises";
import { join } from "node:path";
import type { OwnFiles } from "../../../process/site.ts";

/** Locks, and files on their way to being renamed. */
const PASSING = /\.lock\b|\.tmp\b/;

const EMPTY_JSON = "{}\n";

/**
 * An agent's folder has to be writable, since refreshing a login takes a lock there and renames a file. So all that
 * the folder holds is frozen, the person's own scripts included, except the entries for which `isState` holds.
 * `settings` are frozen even if missing, or the agent could create them. A name that ends in a slash is a folder's.
 */
export async function freezeAllBut(
  folder: string,
  isState: (name: string) => boolean,
  settings: string[] = [],
): Promise<OwnFiles["frozen"]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  const present = entries
    .filter(({ name }) => !isState(name) && !PASSING.test(name))
    .filter(({ name }) => !settings.includes(name) && !settings.includes(`${name}/`))
    .map((entry) => (entry.isDirectory() ? `${entry.name}/` : entry.name));
  return [...settings, ...present].map((name) => ({
    path: join(folder, name),
    content: name.endsWith(".json") ? EMPTY_JSON : "",
  }));
}
