import type { Changes, FileChange } from "../../shared/evidence.ts";
import { gitOnTrees } from "./facts.ts";
import type { Repository } from "./repository.ts";
import { records, runGit } from "./run.ts";

const DIFF = ["diff-tree", "-r", "--find-renames", "--no-ext-diff", "--no-textconv", "--ignore-submodules=none"];
const STATUSES: Record<string, FileChange["status"]> = { A: "added", D: "deleted", R: "renamed" };

export const NO_CHANGES: Changes = { files: 0, additions: 0, deletions: 0 };

/** What differs between two commits or trees. */
export async function changedFiles(repository: Repository, from: string, to: string): Promise<FileChange[]> {
  if (from === to) return [];
  const fields = records(await gitOnTrees(repository, [...DIFF, "-z", "--raw", "--numstat"], [from, to]));
  let index = 0;
  const next = () => fields[index++] ?? "";

  // First comes a raw entry for each file, then a count for each in the same order.
  const named: Pick<FileChange, "status" | "from" | "path">[] = [];
  while (fields[index]?.startsWith(":")) {
    const status = STATUSES[next().split(" ")[4]?.[0] ?? ""] ?? "modified";
    named.push({ status, from: status === "renamed" ? next() : null, path: next() });
  }
  return named.map((file) => {
    const [additions, deletions] = next().split("\t");
    if (file.status === "renamed") index += 2;
    return { ...file, additions: Number(additions) || 0, deletions: Number(deletions) || 0, binary: additions === "-" };
  });
}

export function sizeOf(files: FileChange[]): Changes {
  const sum = (key: "additions" | "deletions") => files.reduce((total, file) => total + file[key], 0);
  return { files: files.length, additions: sum("additions"), deletions: sum("deletions") };
}

/** A Markdown list of the first `most`, each with how it changed. */
export function listFiles(files: FileChange[], most: number): string {
  const lines = files
    .slice(0, most)
    .map((file) => `- ${file.path} (${file.status}, +${file.additions} -${file.deletions})`);
  if (files.length > most) lines.push(`- and ${files.length - most} more`);
  return lines.join("\n");
}

/** Both names of a renamed file count as changed. */
export function pathsOf(files: FileChange[]): string[] {
  return files.flatMap(({ path, from }) => (from === null ? [path] : [from, path]));
}

/** The patch, or at least its first `maxBytes` if it is not `whole`. Only with `binary` or `text` does it hold binary files. */
export async function readPatch(
  repository: Repository,
  from: string,
  to: string,
  { maxBytes, binary, text, context = 3 }: { maxBytes: number; binary?: boolean; text?: boolean; context?: number },
): Promise<{ patch: Buffer; whole: boolean }> {
  const args = [
    ...DIFF,
    `--unified=${context}`,
    ...(binary ? ["--binary"] : []),
    ...(text ? ["--text"] : []),
    from,
    to,
  ];
  const { stdout, overflowed } = await runGit(repository, args, { maxBytes });
  return { patch: stdout, whole: !overflowed };
}

/** A path whose entry differs between two trees. An entry is null where that tree lacks the path. */
export interface TreeChange {
  path: string;
  oldEntry: { mode: string; id: string } | null;
  newEntry: { mode: string; id: string } | null;
}

/** Returns the entries that differ between `from` and `to`, without rename detection. */
export async function listTreeChanges(repository: Repository, from: string, to: string): Promise<TreeChange[]> {
  const args = ["diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none"];
  const output = await gitOnTrees(repository, args, [from, to]);
  const createEntry = (mode = "", id = "") => (mode === "000000" ? null : { mode, id });
  return Array.from(
    output.matchAll(/:(\d+) (\d+) (\w+) (\w+) \w+\0([^\0]*)\0/g),
    ([, oldMode, newMode, oldId, newId, path = ""]) => ({
      path,
      oldEntry: createEntry(oldMode, oldId),
      newEntry: createEntry(newMode, newId),
    }),
  );
}
