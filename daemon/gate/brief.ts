import type { Task } from "../../shared/task.ts";

export type Briefed = Pick<Task, "brief" | "criteria" | "originalBrief">;

/** What the agent and the judge are told that the task is. */
export function wholeBrief({ brief, criteria, originalBrief }: Briefed): string {
  return [
    brief,
    criteria.length > 0 && `It is done only if each of these holds:\n${criteria.map((each) => `- ${each}`).join("\n")}`,
    originalBrief !== null && `The person first put it in these words:\n${originalBrief.replace(/^/gm, "> ")}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}
