import { CircleAlert, Hourglass, MessageCircleQuestion, RotateCw } from "lucide-preact";
import type { Parked, Report } from "../../../../shared/report.ts";
import { listed } from "../../../../shared/stack-words.ts";
import type { Task } from "../../../../shared/task.ts";
import { alike, CAUSES, waitHeading } from "../../../report.ts";
import { count, grouped } from "../../../words.ts";
import { Composer } from "../forms/composer.tsx";
import { call } from "../link/daemon.ts";
import { can, Waiver } from "../task/actions.tsx";
import { Markdown } from "../text/markdown.tsx";
import { Sentence } from "../text/sentence.tsx";
import { Button } from "../ui/button.tsx";
import { Part } from "../ui/part.tsx";
import { gistOf, projectName, TaskName } from "../ui/standing.tsx";

export function More({ total, shown }: { total: number; shown: number }) {
  return total > shown ? (
    <p class="muted">
      and {count(total - shown, "more task")} on{" "}
      <a class="link" href="/">
        the board
      </a>
    </p>
  ) : null;
}

const Named = ({ task }: { task: Task }) => (
  <h3>
    <TaskName {...task} /> <span class="muted">{projectName(task.project)}</span>
  </h3>
);

/** The questions, the waits and the parked tasks. Holds are in the banner. */
export function Needs({ report: { questions, stuck, parked } }: { report: Report }) {
  return (
    <>
      {questions.total > 0 && (
        <Part icon={MessageCircleQuestion} title={CAUSES.question} note={grouped(questions.total)}>
          {questions.tasks.map((task) => (
            <div class="item" key={task.id}>
              <Named task={task} />
              {task.reason && <Markdown text={gistOf(task.reason)} />}
              {can(task, "feedback") && <Composer task={task} />}
            </div>
          ))}
          <More total={questions.total} shown={questions.tasks.length} />
        </Part>
      )}
      {stuck.length > 0 && (
        <Part icon={Hourglass} title="Waiting for you">
          {stuck.map(({ waiting, total, ids }) => (
            <div class="item" key={waiting.message}>
              <h3>
                {waitHeading(waiting, total)} <span class="muted">{listed(ids.map((id) => `#${id}`))}</span>
              </h3>
              <Sentence text={waiting.message} />
            </div>
          ))}
        </Part>
      )}
      {parked.map((group) => (
        <Cause key={group.code} {...group} />
      ))}
    </>
  );
}

function Cause(group: Parked) {
  const retry = (tasks: Task[]) => Promise.all(tasks.map(({ id }) => call("task.retry", { id })));
  return (
    <Part icon={CircleAlert} title={CAUSES[group.code]} note={grouped(group.total)}>
      {alike(group).map((tasks) => (
        <div class="item" key={tasks[0].id}>
          <div class="item-head">
            <div class="grow">
              {tasks.map((task) => (
                <Named key={task.id} task={task} />
              ))}
            </div>
            <Waiver task={tasks[0]} />
            {can(tasks[0], "retry") && (
              <Button
                icon={RotateCw}
                label={tasks.length > 1 ? `Retry all ${tasks.length}` : "Retry"}
                run={() => retry(tasks)}
              />
            )}
          </div>
          <p class="muted excerpt">{tasks[0].reason && <Sentence text={gistOf(tasks[0].reason)} />}</p>
        </div>
      ))}
      <More total={group.total} shown={group.tasks.length} />
    </Part>
  );
}
