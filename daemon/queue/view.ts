import type { Reason, Task } from "../../shared/task.ts";
import { threadFormatOf } from "../agents/agents.ts";
import type { UserConfig } from "../config/user.ts";
import type { TaskRecord } from "../store/tasks.ts";
import { NOTHING } from "./budget.ts";

type Surroundings = Pick<Task, "waiting" | "folder"> & { config: UserConfig };

/** A task as clients see it. Each field is named, so that a new column does not become public by accident. */
export function publicTask(task: TaskRecord, { waiting, folder, config }: Surroundings): Task {
  return {
    id: task.id,
    title: task.title,
    brief: task.brief,
    criteria: task.criteria,
    originalBrief: task.originalBrief,
    source: task.source,
    project: task.project,
    state: task.state,
    reason: task.reason && withRetryNote(task, task.reason, config),
    waiting,
    stage: task.stage,
    agent: task.agent,
    judge: task.judge,
    checks: task.checks,
    allowTestChanges: task.allowTestChanges,
    allowBaseFailures: task.allowBaseFailures,
    after: task.after,
    notBefore: task.notBefore,
    target: task.target,
    branch: task.branch,
    base: task.base,
    head: task.head,
    landed: task.landed,
    landedAt: task.landedAt,
    pullRequest: task.pullRequest,
    turns: task.turns,
    caveats: task.caveats,
    evidence: task.evidence,
    attachments: task.attachments,
    withheld: task.withheld,
    unmergedWork: task.unmergedWork,
    folder,
    usage: task.usage,
    spend: task.spend ?? NOTHING,
    createdAt: task.createdAt,
    changedAt: task.changedAt,
  };
}

/** Not stored, because an edit of the task or of the config can change the answer. */
function withRetryNote(task: TaskRecord, reason: Reason, config: UserConfig): Reason {
  if (task.turns.length === 0 || ["judge-inconclusive", "land-failed"].includes(reason.code)) return reason;
  const kept = task.threadFormat !== null && task.threadFormat === threadFormatOf(task.agent, config);
  const note = kept
    ? "A retry continues the same thread."
    : "A retry starts the agent afresh, with the brief and the work so far.";
  return { ...reason, message: `${reason.message}${reason.message.includes("\n") ? "\n" : " "}${note}` };
}
