import type { Changes } from "../../shared/evidence.ts";
import { allEnded } from "../files/together.ts";
import { keep } from "./branch.ts";
import { writeCommit } from "./commit.ts";
import { changedFiles, NO_CHANGES, sizeOf } from "./diff.ts";
import { treeOf } from "./facts.ts";
import type { Repository } from "./repository.ts";

/** Commits a snapshot and keeps it under the private ref `name` of `branch`. There is no commit if no file differs. */
export async function commitOn(
  repository: Repository,
  { tree, parent, message }: { tree: string; parent: string; message: string },
  branch: string,
  name: string,
): Promise<{ commit: string | null; changes: Changes }> {
  if (tree === (await treeOf(repository, parent))) return { commit: null, changes: NO_CHANGES };
  const store = async () => {
    const commit = await writeCommit(repository, { tree, parents: [parent], message });
    await keep(repository, branch, name, commit);
    return commit;
  };
  const [files, commit] = await allEnded([changedFiles(repository, parent, tree), store()]);
  // Old trees can hold empty folders and odd modes, which a snapshot drops.
  return { commit: files.length > 0 ? commit : null, changes: sizeOf(files) };
}
