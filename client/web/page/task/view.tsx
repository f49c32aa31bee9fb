import { ArrowLeft } from "lucide-preact";
import { useLayoutEffect } from "preact/hooks";
import type { Task } from "../../../../shared/task.ts";
import { STAGES } from "../../../words.ts";
import { Changes } from "../diff/look.tsx";
import { Composer } from "../forms/composer.tsx";
import { call } from "../link/daemon.ts";
import { useAnswer } from "../state/answer.ts";
import { focusSoon, useKeys } from "../state/keys.ts";
import { remember, tasks } from "../state/queue.ts";
import { go, home, TABS, type Tab, taskPath } from "../state/route.ts";
import { visible } from "../text/sentence.tsx";
import { Pending } from "../ui/notice.tsx";
import { Age, CaveatTags, StateTag, spelled } from "../ui/standing.tsx";
import { Actions, can } from "./actions.tsx";
import { Evidence } from "./evidence.tsx";
import { Explanation } from "./explanation.tsx";
import { Facts } from "./facts.tsx";
import { Timeline } from "./timeline.tsx";
import { Transcript } from "./transcript.tsx";

const PANES = { evidence: Evidence, transcript: Transcript, diff: Changes, timeline: Timeline };

export function TaskView({ id, tab }: { id: number; tab: Tab | undefined }) {
  const task = tasks.value?.get(id);
  // A discarded or an old task is not in the snapshot.
  const { error } = useAnswer(async () => task ?? remember([await call("task.get", { id })]), [id]);
  if (!task) return <Pending error={error} />;
  const isUnderWay = task.state === "running" || (task.state === "queued" && task.brief.trim() === task.title);
  return <Opened task={task} tab={tab ?? (isUnderWay ? "transcript" : "evidence")} />;
}

function Opened({ task, tab }: { task: Task; tab: Tab }) {
  const { id, stage } = task;
  const show = (name: Tab) => go(taskPath(id, name), { replace: true });
  // The address names the tab, which then stays when the task's state changes.
  useLayoutEffect(() => show(tab), [tab]);
  useKeys({
    Escape: () => go(home.value),
    f: () => focusSoon(`#message-${id}`),
    ...Object.fromEntries(TABS.map((name, at) => [at + 1, () => show(name)])),
  });

  const Shown = PANES[tab];
  return (
    <div class="task">
      <header class="task-head">
        <a class="icon" href={home.value} aria-label="Back" title="Back (Esc)">
          <ArrowLeft />
        </a>
        <div class="task-title">
          <h1>
            <span class="id">#{id}</span> {visible(task.title)}
          </h1>
          <p aria-live="polite">
            <StateTag task={task} /> <CaveatTags caveats={task.caveats} />{" "}
            {stage && <span class="muted">{spelled(STAGES[stage])}</span>}
            <span class="muted" aria-live="off">
              <Age at={task.changedAt} suffix={stage ? " so far" : " ago"} />
            </span>
          </p>
        </div>
        <Actions task={task} />
      </header>
      <Explanation task={task} />
      <nav class="tabs" aria-label="Parts of the task">
        {TABS.map((name) => (
          <a key={name} href={taskPath(id, name)} aria-current={name === tab ? "page" : undefined}>
            {spelled(name)}
          </a>
        ))}
      </nav>
      <div class="task-body">
        <div class="pane">
          <Shown task={task} />
          {can(task, "feedback") && <Composer task={task} />}
        </div>
        {(tab === "evidence" || tab === "transcript") && (
          <aside aria-label="Details">
            <Facts task={task} />
          </aside>
        )}
      </div>
    </div>
  );
}
