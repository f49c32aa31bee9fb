import { keep } from "../git/branch.ts";
import { type Committer, commitAs } from "../git/committer.ts";
import type { Project } from "../project/project.ts";
import type { TaskRecord } from "../store/tasks.ts";
import type { Job } from "./job.ts";
import type { Mover } from "./move.ts";
import type { Step } from "./solve.ts";

/** Time enough to type a passphrase or to touch a key. */
const SIGNING_MS = 60_000;

/** Makes the person's own commit of each draft, on top of `tip`. No branch moves. */
export async function commitDrafts(
  { signal, say }: Job,
  { project: { repository, config }, tip }: { project: Project; tip: string },
  committer: Committer,
  steps: Step<TaskRecord>[],
): Promise<Mover[]> {
  // With a ref on the drafts and on each commit, `git gc` can take nothing away while a signer waits. Each has a name
  // of its own, so that no lock which a killed git has left is in its way.
  const last = steps.at(-1);
  if (last) await keep(repository, last.task.branch, `draft-${last.commit.slice(0, 12)}`, last.commit);
  const limits = { limitMs: Math.min(SIGNING_MS, config.check_timeout), signal };
  const made = [];
  let [parent, below] = [tip, tip];
  for (const { task, tree, message, commit: draft } of steps) {
    let commit = parent;
    if (draft !== below) {
      say(`${committer.signs ? "Signing" : "Committing"} task ${task.id}`);
      commit = await commitAs(repository, committer, { tree, parent, message }, limits);
      await keep(repository, task.branch, `landing-${commit.slice(0, 12)}`, commit);
    }
    made.push({ task, parent, commit });
    [parent, below] = [commit, draft];
  }
  return made.map(({ task, ...own }) => ({ ...task, landing: { ...own, from: tip, to: parent } }));
}
