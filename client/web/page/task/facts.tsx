import type { ComponentChildren } from "preact";
import type { Task } from "../../../../shared/task.ts";
import { clockTime, pathOnOneLine, short, spendFacts } from "../../../words.ts";
import { taskPath } from "../state/route.ts";
import { Markdown } from "../text/markdown.tsx";
import { visible } from "../text/sentence.tsx";
import { homeRelative, projectName } from "../ui/standing.tsx";

const lines = (all: string[]) => all.length > 0 && visible(all.join("\n"));

export function Facts({ task }: { task: Task }) {
  const { checks, spend } = task;
  const allowed = [task.allowTestChanges && "test changes", task.allowBaseFailures && "base failures"];
  const facts: Record<string, ComponentChildren> = {
    Project: <span title={homeRelative(task.project)}>{projectName(task.project)}</span>,
    Branch: <span class="mono">{task.branch}</span>,
    Onto: <span class="mono">{task.target}</span>,
    Landed: task.landed && <span class="mono">{short(task.landed)}</span>,
    "Pull request": task.pullRequest && <Markdown text={task.pullRequest} />,
    After: task.after !== null && (
      <a class="link" href={taskPath(task.after)}>
        Task {task.after}
      </a>
    ),
    "Not before": task.notBefore && clockTime(task.notBefore),
    Agent: task.agent,
    Judge: task.judge,
    Checks: checks && (lines(checks) || "none"),
    Allowed: lines(allowed.filter((what) => what !== false)),
    Attached: lines(task.attachments.map(({ name }) => pathOnOneLine(name))),
    Spent: spend.ms > 0 && lines(spendFacts(spend)),
    From: task.source && visible(homeRelative(task.source)),
    Added: clockTime(task.createdAt),
  };
  return (
    <dl class="facts">
      {Object.entries(facts).map(
        ([name, value]) =>
          value && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
