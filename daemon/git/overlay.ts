import { mkdtempDisposable } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { writeCommit } from "./commit.ts";
import type { Repository } from "./repository.ts";
import { git, records, runGit } from "./run.ts";

export interface Overlay {
  onto: string;
  /** The chosen paths become as they are in this commit: changed, added or gone. */
  from: string;
  /** `id` is the object that `onto` has at `path`. */
  choose(path: string, id: string): boolean;
  /** New text for plain files of `onto`. */
  texts?: Map<string, string>;
}

/** A commit that mixes two, and that no ref names. It is `onto` itself if nothing would differ. */
export async function overlay(repository: Repository, request: Overlay): Promise<string> {
  const tree = await createOverlayTree(repository, request);
  if (tree === null) return request.onto;
  return writeCommit(repository, { tree, parents: [request.onto], message: "A trial by xone's gate\n" });
}

/** Returns the tree that an `Overlay` describes, or null if it selects no path. */
export async function createOverlayTree(
  repository: Repository,
  { onto, from, choose, texts = new Map() }: Overlay,
): Promise<string | null> {
  const raw = ["diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", onto, from];
  // A name need not be UTF-8, so its bytes go back to git as they came.
  const fields = records((await runGit(repository, raw)).stdout.toString("latin1"));
  const entries: string[] = [];
  for (let index = 0; index < fields.length; index += 2) {
    const [, mode, ontoId = "", id] = (fields[index] ?? "").split(" ");
    const name = fields[index + 1] ?? "";
    if (choose(Buffer.from(name, "latin1").toString(), ontoId)) entries.push(`${mode} ${id}\t${name}\0`);
  }
  for (const [path, text] of texts) {
    const id = await git(repository, ["hash-object", "-w", "--no-filters", "--stdin"], { stdin: text });
    const mode = text.startsWith("#!") ? "100755" : "100644";
    entries.push(`${mode} ${id}\t${Buffer.from(path).toString("latin1")}\0`);
  }
  if (entries.length === 0) return null;

  await using directory = await mkdtempDisposable(join(tmpdir(), "xone-overlay-"));
  const place = { ...repository, env: { ...repository.env, GIT_INDEX_FILE: join(directory.path, "index") } };
  await git(place, ["read-tree", onto]);
  await git(place, ["update-index", "-z", "--index-info"], { stdin: Buffer.from(entries.join(""), "latin1") });
  return await git(place, ["write-tree"]);
}
