import { readdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { inflate } from "node:zlib";
import { codeOf } from "../../shared/errors.ts";
import { privateRefs } from "./branch.ts";
import type { Repository } from "./repository.ts";
import { GitError, git, runGit } from "./run.ts";

/** Any other failure, such as a lack of memory, says nothing about the objects. */
const DAMAGE = /bad (tree )?object|corrupt|is empty|Could not read [0-9a-f]{40}|Failed to traverse|unable to unpack/;

/**
 * Removes what a killed git or a power cut left in the way of a task's refs, once no process of the task is alive.
 * Only xone writes the private refs. The person may be writing the branch, so its lock goes only if it holds `head`.
 */
export async function clearRefDebris({ commonDir }: Repository, branch: string, head: string): Promise<void> {
  const folder = join(commonDir, privateRefs(branch));
  const branchFile = join(commonDir, "refs/heads", branch);
  const textOf = (file: string) => readFile(file, "latin1").catch(() => null);
  for (const file of [branchFile, ...(await readdir(folder).catch(() => [])).map((name) => join(folder, name))]) {
    const text = await textOf(file);
    // A ref whose content never reached the disk names nothing, and git refuses to write over it.
    if (file.endsWith(".lock") || (text !== null && /^\0*$/.test(text))) await rm(file, { force: true });
  }
  if ((await textOf(`${branchFile}.lock`))?.trim() === head) await rm(`${branchFile}.lock`, { force: true });
}

/**
 * Whether all that `commit` adds to `base` can be read. A loose object of it that is cut short is removed: it holds
 * nothing that git can read, and while it is there git will not write that content again.
 */
export async function isIntact(repository: Repository, commit: string, base: string): Promise<boolean> {
  if (commit === base) return true;
  if (!(await isWhole(repository, commit))) return false;
  const args = ["rev-list", "--objects", "--no-object-names", "--missing=print", commit, "--not", base];
  for (;;) {
    const { code, stdout, stderr } = await runGit(repository, args, { accept: [128] });
    const named =
      code === 0 ? stdout.toString().split("\n").filter(Boolean) : (stderr.match(/\b[0-9a-f]{40,64}\b/g) ?? []);
    if (code !== 0 && !DAMAGE.test(stderr)) throw new GitError(`git rev-list failed: ${stderr.trim()}`);
    let [whole, removed] = [code === 0, false];
    for (const id of named) {
      const missing = id.startsWith("?");
      const damaged = !(await isWhole(repository, id.slice(Number(missing))));
      whole &&= !missing && !damaged;
      removed ||= damaged;
    }
    // Git stops at the first object that it cannot parse, and there may be more behind it.
    if (code === 0 || !removed) return whole;
  }
}

/** False only for a loose object that it has just removed. Packs are written by git's own gc, not by xone. */
async function isWhole({ commonDir }: Repository, id: string): Promise<boolean> {
  const file = join(commonDir, "objects", id.slice(0, 2), id.slice(2));
  const content = await readFile(file).catch(() => null);
  try {
    if (content) await promisify(inflate)(content);
    return true;
  } catch (error) {
    if (!codeOf(error)?.startsWith("Z_") || codeOf(error) === "Z_MEM_ERROR") throw error;
    await rm(file, { force: true });
    return false;
  }
}

/** Points a task's refs away from commits that are lost, and leaves a branch that the person has moved. */
export async function dropLostRefs(repository: Repository, branch: string, lost: string[]): Promise<void> {
  const { commonDir } = repository;
  const own = (await readdir(join(commonDir, privateRefs(branch))).catch(() => [])).map(
    (name) => privateRefs(branch) + name,
  );
  for (const ref of [`refs/heads/${branch}`, ...own]) {
    const id = (await readFile(join(commonDir, ref), "latin1").catch(() => "")).trim();
    if (!lost.includes(id)) continue;
    await git(repository, ["update-ref", "-d", ref]).catch((error) => {
      if (!(error instanceof GitError)) throw error;
      return rm(join(commonDir, ref));
    });
  }
}
