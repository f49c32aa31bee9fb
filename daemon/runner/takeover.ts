import { Refusal } from "../../shared/errors.ts";
import { isInUse } from "../git/branch.ts";
import { openRepository } from "../project/project.ts";
import type { Queue } from "../queue/queue.ts";
import type { Store } from "../store/store.ts";
import { describeConflict } from "./endings.ts";
import { StoredJournal } from "./journal.ts";
import { catchUp } from "./work.ts";

/** Before the person decides about a task's head by hand, makes sure that it holds all their work and all the agent's. */
export async function takeOver(
  { store, queue }: { store: Store; queue: Queue },
  id: number,
  command: "accept" | "rewind",
) {
  const before = queue.get(id, command);
  const { branch } = before;
  if (before.head === null)
    throw new Refusal("illegal-state", `Task ${id} has had no turn yet.`, `xonectl retry ${id}`);
  if (store.turns.unsaved(id)) {
    throw new Refusal("illegal-state", `The last turn of task ${id} is not committed yet.`, `xonectl retry ${id}`);
  }
  const inUse = new Refusal(
    "branch-in-use",
    `You have ${branch} checked out, so it cannot be moved.`,
    `git switch ${before.target}`,
  );
  const repository = await openRepository(before);
  if (command === "rewind" && (await isInUse(repository, branch))) throw inUse;

  const journal = new StoredJournal(store, queue, before);
  const { conflicts, behind } = await catchUp(repository, journal);
  if (conflicts.length > 0) {
    throw new Refusal("illegal-state", describeConflict(before, conflicts), `xonectl ${command} ${id}`);
  }
  if (behind) throw inUse;
  const task = queue.get(id, command);
  return { task, head: task.head ?? before.head, repository, journal };
}
