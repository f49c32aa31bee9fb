import { lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { breather } from "../../files/breather.ts";

const ENV_NAME = /^\.env(\..+)?$/i;
const ENV_EXAMPLE = /[.\-_](example|sample|template|tmpl|tpl|dist)s?([.\-_]|$)/i;

/** Folders that tools fill: by their name, or by a file that marks a cache or a Python environment. */
const GENERATED = /^(\.git|node_modules|__pycache__)$/;
const MARKS_GENERATED = /^(CACHEDIR\.TAG|pyvenv\.cfg)$/;

/** A change within this time of a listing may leave the folder's timestamp as it was. */
const SETTLED_MS = 2000;

interface Listing {
  changedAt: number;
  folders: string[];
  envFiles: string[];
}

/** Of each checkout, by folder. */
const remembered = new Map<string, Map<string, Listing>>();

/** Whether a file of this name holds real settings, and not an example of them. */
export function isEnvName(name: string): boolean {
  return ENV_NAME.test(name) && !ENV_EXAMPLE.test(name);
}

/** The `.env` files of a checkout at any depth, outside `skipped`. Lists only folders that changed since the last call. */
export async function findEnvFiles(checkout: string, skipped: string[]): Promise<string[]> {
  const [before, now] = [remembered.get(checkout), new Map<string, Listing>()];
  const breathe = breather();
  const pending = [checkout];
  for (const folder of pending) {
    const listing = skipped.includes(folder) ? null : list(folder, before?.get(folder));
    if (listing) now.set(folder, listing);
    for (const inner of listing?.folders ?? []) pending.push(inner);
    await breathe();
  }
  remembered.set(checkout, now);
  return [...now.values()].flatMap(({ envFiles }) => envFiles);
}

function list(folder: string, known: Listing | undefined): Listing | null {
  try {
    const { ctimeMs } = lstatSync(folder);
    if (ctimeMs === known?.changedAt) return known;
    const entries = readdirSync(folder, { withFileTypes: true });
    const generated = entries.some(({ name }) => MARKS_GENERATED.test(name));
    const folders = entries.filter((entry) => entry.isDirectory() && !generated && !GENERATED.test(entry.name));
    const files = entries.filter((entry) => !entry.isDirectory() && (isEnvName(entry.name) || entry.name === ".envrc"));
    return {
      changedAt: Date.now() - ctimeMs > SETTLED_MS ? ctimeMs : Number.NaN,
      folders: folders.map(({ name }) => join(folder, name)),
      envFiles: files.map(({ name }) => join(folder, name)),
    };
  } catch {
    // What the daemon cannot list, its children cannot either.
    return null;
  }
}
