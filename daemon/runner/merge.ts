import { UNMARKED_CONFLICT_HELP } from "../gate/decide.ts";
import { some } from "../gate/runs.ts";
import { keep } from "../git/branch.ts";
import { commitMessage, writeCommit } from "../git/commit.ts";
import { changedFiles, sizeOf } from "../git/diff.ts";
import { applyChange, filterUnresolved, listUnmarkedConflicts } from "../git/merge.ts";
import type { Project } from "../project/project.ts";
import type { TaskRecord } from "../store/tasks.ts";
import { type Ending, parked } from "./endings.ts";
import type { Attempt } from "./ports.ts";
import { readWork, tipOfTarget } from "./work.ts";

/** How often a task goes back to its agent over a moved base before the person is asked. */
export const MERGES = 2;

/**
 * Moves a task's change onto its predecessor's commit or its target's tip, in a commit with both as parents. Conflict
 * markers are left in it for the agent. Returns the attempt's ending if the agent has had its share of conflicts.
 */
export async function moveOntoStart(attempt: Attempt, project: Project, task: TaskRecord): Promise<Ending | null> {
  const { journal, start } = attempt;
  const { repository } = project;
  const { line, refs } = await readWork(project, task, start);
  const onto = start ?? tipOfTarget(task, refs);
  if (onto === line.base) return journal.merge(null).then(() => null);

  const name = start ? `the work of task ${task.after}` : `the tip of ${task.target}`;
  const merge = await applyChange(repository, line, onto, "head");
  const { tree, conflicts } = merge;
  if (conflicts.length > 0 && task.merges >= MERGES) {
    const again = `The agent has already caught up ${task.merges} times, and a retry lets it try again.`;
    return parked(task.id, "conflict", `It conflicts with ${name}, in ${some(conflicts)}. ${again}`);
  }
  const summary = `Merge ${name}${conflicts.length > 0 ? ", with conflicts" : ""}`;
  const message = commitMessage(summary, { Task: task.id });
  const commit = await writeCommit(repository, { tree, parents: [line.head, onto], message });
  await keep(repository, line.branch, `merge-${commit.slice(0, 12)}`, commit);

  const files = await changedFiles(repository, line.head, commit);
  const moved = `xone moved your work onto ${name}, which changed: ${some(files.map(({ path }) => path)) || "no file"}.`;
  const text = conflicts.length > 0 ? `${moved}\n\n${describeConflicts(conflicts)}` : moved;
  const earlierConflicts = await filterUnresolved(repository, task.unmarkedConflicts, line.head);
  const unmarkedConflicts = [
    ...earlierConflicts.filter(({ path }) => !conflicts.includes(path)).map((conflict) => ({ ...conflict, commit })),
    ...(await listUnmarkedConflicts(repository, merge, commit)),
  ];
  const conflicted = conflicts.length > 0;
  await journal.merge({ commit, base: onto, summary, changes: sizeOf(files), text, conflicted, unmarkedConflicts });
  return null;
}

function describeConflicts(files: string[]): string {
  return `These conflict:\n${files.map((file) => `- ${file}`).join("\n")}

Between the markers, your side comes first and the new base second. Resolve each so that both changes do what they \
were meant to, and leave no marker. ${UNMARKED_CONFLICT_HELP}`;
}
