import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Repository, readRefMap } from "./repository.ts";
import { git } from "./run.ts";

/** Tasks share these refs, each of which is named after its commit. */
const PIN_PREFIX = "refs/xone/bases/";

/** Makes a ref hold `commit`, which a task starts from, so that `git gc` keeps it if the user rewrites the target. */
export async function pinCommit(repository: Repository, commit: string): Promise<void> {
  const ref = PIN_PREFIX + commit;
  if (existsSync(join(repository.commonDir, ref))) return;
  // Tasks that start together write the same ref.
  await git({ ...repository, config: [["core.filesRefLockTimeout", "5000"]] }, ["update-ref", ref, commit]);
}

/** Deletes the pins of all commits except those that `listNeededCommits` returns. */
export async function deleteUnusedPins(repository: Repository, listNeededCommits: () => string[]): Promise<void> {
  const pins = await readRefMap(repository, [PIN_PREFIX]);
  const neededCommits = new Set(listNeededCommits());
  const commands = [...pins].flatMap(([ref, commit]) => (neededCommits.has(commit) ? [] : `delete ${ref}\n`));
  if (commands.length > 0) await git(repository, ["update-ref", "--stdin"], { stdin: commands.join("") });
}
