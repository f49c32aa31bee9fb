import { Refusal } from "../../../shared/errors.ts";
import { some } from "../../gate/runs.ts";
import { keep } from "../../git/branch.ts";
import { commitMessage, writeCommit } from "../../git/commit.ts";
import { changedFiles, sizeOf } from "../../git/diff.ts";
import { applyChange } from "../../git/merge.ts";
import { parked } from "../../runner/endings.ts";
import { takeOver } from "../../runner/takeover.ts";
import { addPoint, findPoint, nextName } from "../../runner/timeline.ts";
import { catchUp } from "../../runner/work.ts";
import type { Handler } from "../handler.ts";

export const rewind: Handler<"task.rewind"> = async ({ id, to }, daemon) => {
  const { store, queue } = daemon;
  queue.get(id, "rewind");
  const point = findPoint(id, store.points.list(id), to);
  const { task, head, repository, journal } = await takeOver(daemon, id, "rewind");

  // Going back must not undo what a merge has brought in since.
  const { tree, conflicts } = await applyChange(
    repository,
    { base: point.base, head: point.commit },
    task.base ?? head,
    "head",
  );
  if (conflicts.length > 0) {
    const cause = `Point ${point.name} is from before the task's base moved, and conflicts with it in ${some(conflicts)}.`;
    throw new Refusal("invalid", cause, `xonectl timeline ${id}`);
  }
  const files = await changedFiles(repository, head, tree);
  if (files.length === 0) {
    throw new Refusal("invalid", `Task ${id} already has the files of point ${point.name}.`, `xonectl timeline ${id}`);
  }
  const name = nextName(store.points.list(id), "rewind");
  const summary = `Rewind to point ${point.name}`;
  const commit = await writeCommit(repository, {
    tree,
    parents: [head],
    message: commitMessage(summary, { Task: id }),
  });
  await keep(repository, task.branch, `rewind-${name}`, commit);

  const rewound = store.write(() => {
    addPoint(store, id, { name, kind: "rewind", commit, summary, changes: sizeOf(files) });
    store.messages.dropFindings(id);
    const undone = files.slice(0, 50).map(({ path }) => path);
    const notice = `The person rewound the files to an earlier point, which undid later changes to: ${undone.join(", ")}.`;
    store.messages.post(id, "notice", notice);
    const ending = parked(id, "stopped", `You rewound it to point ${point.name}.`, `xonectl feedback ${id} "…"`);
    return queue.transition(task, ending, { head: commit, evidence: null });
  });
  await catchUp(repository, journal);
  return rewound;
};
