import { isUtf8 } from "node:buffer";
import { Refusal } from "../../../shared/errors.ts";
import { limits, MB } from "../../../shared/limits.ts";
import { changedFiles, readPatch } from "../../git/diff.ts";
import { applyChange } from "../../git/merge.ts";
import type { Repository } from "../../git/repository.ts";
import { openRepository } from "../../project/project.ts";
import { findPoint } from "../../runner/timeline.ts";
import { type Look, Reading } from "../../store/reading.ts";
import type { Handler } from "../handler.ts";

export const diff: Handler<"task.diff"> = async ({ id, stat, binary, ...range }, { store, queue }) => {
  const task = queue.get(id);
  if (range.new && (range.from ?? range.to) !== undefined) {
    throw new Refusal(
      "invalid",
      "What is new runs from your last look to the head.",
      "Give --new, or --from and --to.",
    );
  }
  const [first, last] = [range.from, range.to].map((point) =>
    point === undefined ? undefined : findPoint(id, store.points.list(id), point),
  );
  // An earlier point may lie on an earlier base.
  const [start, to] = [first?.commit ?? last?.base ?? task.base, last?.commit ?? task.head];
  if (start === null || to === null) return { from: start, to, files: [], patch: "", encoding: "utf8" };

  const seen = range.new ? new Reading(store).look(id) : undefined;
  const repository = await openRepository(task);
  const { from, look } = seen ? await carryOver(repository, seen, start) : { from: start, look: undefined };
  const [files, { patch, whole }] = await Promise.all([
    changedFiles(repository, from, to),
    stat
      ? { patch: Buffer.of(), whole: true }
      : readPatch(repository, from, to, { maxBytes: limits.patchBytes, binary }),
  ]);
  if (!whole) {
    const cause = `The patch is over the limit of ${limits.patchBytes / MB} MB.`;
    throw new Refusal("limit", cause, `git diff ${from.slice(0, 12)} ${to.slice(0, 12)}`);
  }
  const encoding = isUtf8(patch) ? "utf8" : "base64";
  return { from, to, files, patch: patch.toString(encoding), encoding, look };
};

/** The work that was seen, on today's base, so that what came with that base is not taken for the task's. */
async function carryOver(repository: Repository, seen: Look, base: string) {
  const moved = seen.base !== base;
  const { tree, conflicts } = moved
    ? await applyChange(repository, seen, base, "head")
    : { tree: seen.head, conflicts: [] };
  return { from: tree, look: { at: seen.at, moved, conflicts } };
}
