import { join } from "node:path";
import { KB } from "../../shared/limits.ts";
import { writeCommit } from "./commit.ts";
import { getEmptyTreeId } from "./facts.ts";
import { createOverlayTree } from "./overlay.ts";
import { type Repository, readFileBytes } from "./repository.ts";
import { git, runGit, splitLines } from "./run.ts";

/** How much of a blob `shouldOmit` gets to see. */
export const BLOB_PREFIX_BYTES = 64 * KB;

const BLOBS_PER_BATCH = 200;

export interface NewBlob {
  id: string;
  path: string;
  size: number;
  /** Its first bytes, as Latin-1. */
  prefix: string;
}

/**
 * Copies the commits `tips`, with all that they need, from `objectDirectory` into `repository`. Commits that contain a
 * blob selected by `shouldOmit` are rewritten without it. Returns the resulting id of each tip. Writes no ref.
 */
export async function importCommits(
  repository: Repository,
  objectDirectory: string,
  tips: string[],
  shouldOmit: (blob: NewBlob) => boolean,
): Promise<string[]> {
  const alternates = { GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(objectDirectory) };
  const combined = { ...repository, env: { ...repository.env, ...alternates } };
  let objects = await listNewHistory(combined, tips, ["--objects"]);
  const omittedIds = new Set<string>();
  for await (const blob of readBlobs(combined, objects)) if (shouldOmit(blob)) omittedIds.add(blob.id);

  let importedTips = tips;
  if (omittedIds.size > 0) {
    importedTips = await rewriteWithoutBlobs(combined, tips, omittedIds);
    objects = await listNewHistory(combined, importedTips, ["--objects"]);
  }
  const packPrefix = join(repository.commonDir, "objects/pack/pack");
  await git(combined, ["pack-objects", "--quiet", "--non-empty", packPrefix], { stdin: objects });
  return importedTips;
}

/** Runs `git rev-list` with `options` on the history of `tips` that no ref of `repository` reaches. */
async function listNewHistory(repository: Repository, tips: string[], options: string[]): Promise<string> {
  const args = ["rev-list", ...options, "--missing=allow-any", "--stdin", "--not", "--all"];
  return (await runGit(repository, args, { stdin: `${tips.join("\n")}\n` })).stdout.toString();
}

/** Yields the blobs among `objects`, which is the output of `git rev-list --objects`. */
async function* readBlobs(repository: Repository, objects: string): AsyncGenerator<NewBlob> {
  const format = "--batch-check=%(objecttype) %(objectname) %(objectsize) %(rest)";
  const lines = splitLines(await git(repository, ["cat-file", format], { stdin: objects }));
  const blobs = lines.flatMap((line) => {
    const [, id, size, path = ""] = /^blob (\w+) (\d+) (.*)$/.exec(line) ?? [];
    return id ? [{ id, path, size: Number(size) }] : [];
  });
  for (let start = 0; start < blobs.length; start += BLOBS_PER_BATCH) {
    const batch = blobs.slice(start, start + BLOBS_PER_BATCH);
    const smallIds = batch.filter(({ size }) => size <= BLOB_PREFIX_BYTES).map(({ id }) => id);
    const contents = await readFileBytes(repository, null, smallIds);
    for (const blob of batch) {
      const bytes =
        contents.get(blob.id) ??
        (await runGit(repository, ["cat-file", "blob", blob.id], { maxBytes: BLOB_PREFIX_BYTES })).stdout;
      yield { ...blob, prefix: bytes.toString("latin1", 0, BLOB_PREFIX_BYTES) };
    }
  }
}

async function rewriteWithoutBlobs(repository: Repository, tips: string[], blobIds: Set<string>): Promise<string[]> {
  const rewrittenIds = new Map<string, string>();
  const getRewrittenId = (commit: string) => rewrittenIds.get(commit) ?? commit;
  const history = await listNewHistory(repository, tips, ["--topo-order", "--reverse", "--parents"]);
  for (const line of splitLines(history)) {
    const [commit = "", ...parents] = line.split(" ");
    const text = await git(repository, ["cat-file", "commit", commit]);
    const choose = (_: string, id: string) => blobIds.has(id);
    const tree = await createOverlayTree(repository, { onto: commit, from: getEmptyTreeId(repository), choose });
    const content = {
      tree: tree ?? text.slice("tree ".length, text.indexOf("\n")),
      parents: parents.map(getRewrittenId),
      message: `${text.slice(text.indexOf("\n\n") + 2)}\n`,
    };
    rewrittenIds.set(commit, await writeCommit(repository, content));
  }
  return tips.map(getRewrittenId);
}
