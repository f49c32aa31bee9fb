import { Refusal } from "../../../shared/errors.ts";
import { briefOfIssue } from "../../batch/issue.ts";
import { Intake } from "../../queue/intake.ts";
import { hasEnded, Sources } from "../../store/sources.ts";
import type { Handler } from "../handler.ts";

const addFile: Handler<"batch.add"> = async (params, daemon) =>
  (await import("../../batch/batch.ts")).addBatch(params, daemon);

const addIssue: Handler<"task.addIssue"> = ({ issue, brief, ...choices }, daemon) => {
  const wish = { title: issue.title, ...choices, brief: briefOfIssue(issue, brief) };
  return new Intake(daemon).add(wish, issue.url, ({ id }) => {
    const twin = new Sources(daemon.store).exactly(issue.url).find((task) => task.id !== id && !hasEnded(task));
    if (!twin) return;
    const cause = `Task ${twin.id} is for the same issue, and is ${twin.state}.`;
    throw new Refusal("illegal-state", cause, `xonectl show ${twin.id}`);
  });
};

export const batchHandlers = { "batch.add": addFile, "task.addIssue": addIssue };
