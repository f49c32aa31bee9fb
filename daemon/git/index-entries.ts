import { type Checkout, placeOf, placeToStore } from "./checkout.ts";
import { type GitPlace, git, records, runGit } from "./run.ts";

export const GITLINK_MODE = "160000";

export interface IndexEntry {
  mode: string;
  id: string;
  /** The bytes of the path, one character each, since a file name need not be UTF-8. */
  rawPath: string;
  /** Set for a file that a sparse checkout omits. */
  skipsWorktree: boolean;
}

export const decodeRawPath = (rawPath: string): string => Buffer.from(rawPath, "latin1").toString();
export const encodeRawPath = (path: string): string => Buffer.from(path).toString("latin1");

/** Returns the entries of the index of `context` by raw path. Of an unmerged path it returns the last stage. */
export async function readIndexEntries(context: GitPlace, signal?: AbortSignal): Promise<Map<string, IndexEntry>> {
  const { stdout } = await runGit(context, ["ls-files", "-z", "-t", "--stage"], { signal });
  const entries = new Map<string, IndexEntry>();
  for (const record of records(stdout.toString("latin1"))) {
    const tabIndex = record.indexOf("\t");
    const [tag, mode = "", id = ""] = record.slice(0, tabIndex).split(" ");
    const rawPath = record.slice(tabIndex + 1);
    entries.set(rawPath, { mode, id, rawPath, skipsWorktree: tag === "S" });
  }
  return entries;
}

/** Runs `git update-index` with `args` on the private index of `checkout`, with `rawLines` as its input. */
export async function updateIndex(checkout: Checkout, args: string[], rawLines: string[]): Promise<void> {
  if (rawLines.length === 0) return;
  const stdin = Buffer.from(`${rawLines.join("\0")}\0`, "latin1");
  const context = args.includes("--add") ? placeToStore(checkout) : placeOf(checkout);
  await git(context, ["update-index", "-z", ...args], { stdin });
}

/** Adds or replaces `entries` in the private index of `checkout`, without reading any file. */
export function setIndexEntries(checkout: Checkout, entries: Omit<IndexEntry, "skipsWorktree">[]): Promise<void> {
  const rawLines = entries.map(({ mode, id, rawPath }) => `${mode} ${id}\t${rawPath}`);
  return updateIndex(checkout, ["--index-info"], rawLines);
}

export function removeIndexEntries(checkout: Checkout, rawPaths: string[]): Promise<void> {
  return updateIndex(checkout, ["--force-remove", "--stdin"], rawPaths);
}

/** Returns an object id that no file has. Git lists an index entry with this id as modified. */
export function getPlaceholderId({ repository }: Checkout): string {
  return "1".repeat(repository.objectFormat === "sha1" ? 40 : 64);
}

/** Returns the blob id that each of `paths` would have. With `isRaw`, no filter or line-ending conversion applies. */
export async function hashFiles(context: GitPlace, paths: string[], { isRaw = false } = {}): Promise<string[]> {
  if (paths.length === 0) return [];
  const stdin = paths.map((path) => `"${path.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"\n`).join("");
  return (await git(context, ["hash-object", ...(isRaw ? ["--no-filters"] : []), "--stdin-paths"], { stdin })).split(
    "\n",
  );
}
