import type { Task } from "../../../../shared/task.ts";
import type { Comment } from "../diff/comments.ts";
import { kept, stored } from "../state/stored.ts";

/** What the person has written to a task's agent and not yet sent. */
export function draftOf({ id, createdAt }: Task) {
  // Another queue that is served on this port has the same ids.
  const key = `${id} ${createdAt}`;
  return {
    message: stored(`message ${key}`, ""),
    comments: stored<Record<string, Comment>>(`comments ${key}`, {}),
    files: kept<File[]>(`files ${key}`, []),
  };
}
