import { CircleAlert, GitMerge } from "lucide-preact";
import { useState } from "preact/hooks";
import type { LandResult } from "../../../../shared/landing.ts";
import type { Params } from "../../../../shared/methods.ts";
import { listed } from "../../../../shared/stack-words.ts";
import type { Task } from "../../../../shared/task.ts";
import { count } from "../../../words.ts";
import { call } from "../link/daemon.ts";
import { Sentence } from "../text/sentence.tsx";
import { Dialog, openDialog } from "../ui/dialog.tsx";
import { NextStep, Notice } from "../ui/notice.tsx";
import { CaveatTags, projectName, TaskName } from "../ui/standing.tsx";
import { toast } from "../ui/toasts.tsx";
import { callWithProgress, useLanding } from "./landing.tsx";

const LISTED = 100;

type Selection = Params<"task.landable">;

/** Opens the dialog that lands the tasks which the daemon selects for `selection`. */
export async function openLand(selection: Selection): Promise<void> {
  const shown = await call("task.landable", selection);
  // A task that becomes done while the dialog is open has not been shown, so it must not land.
  const shownSelection = selection.all ? { ...selection, only: shown.map(({ id }) => id) } : selection;
  openDialog(<Land selection={shownSelection} shown={shown} />);
}

function Land({ selection, shown }: { selection: Selection; shown: Task[] }) {
  const [pr, setPr] = useState(false);
  const { handlers, footer } = useLanding(async (tell, close) => {
    const result = await callWithProgress("task.land", { ...selection, pr }, tell);
    close();
    toast(<Outcome {...result} />, { stays: result.left.length > 0 || pr });
  });
  const { project = "", target } = shown[0] ?? {};
  return (
    <Dialog title={`Land ${selection.all ? "the done tasks" : count(shown.length, "task")} in ${projectName(project)}`}>
      <form class="fields" {...handlers}>
        <ul class="whole listing">
          {shown.slice(0, LISTED).map((task) => (
            <li key={task.id}>
              <span>
                <span class="id">#{task.id}</span> <Sentence text={task.title} />
              </span>{" "}
              <CaveatTags caveats={task.caveats} />
            </li>
          ))}
          {shown.length > LISTED && <li class="muted">and {count(shown.length - LISTED, "more task")}</li>}
        </ul>
        <p class="whole muted">
          {pr ? (
            <>
              Each branch is pushed, and <code>{target}</code> does not move.
            </>
          ) : (
            <>
              Each becomes one commit on <code>{target}</code>, if the checks pass on the result. One that conflicts or
              fails goes back to its agent. Your uncommitted edits stay as they are.
            </>
          )}
        </p>
        <label class="toggle whole">
          <input type="checkbox" checked={pr} onChange={() => setPr(!pr)} /> Open pull requests instead
        </label>
        {footer(pr ? "Push and open" : `Land on ${target}`)}
      </form>
    </Dialog>
  );
}

function Outcome({ landed, left }: LandResult) {
  const ids = listed(landed.map(({ id }) => `#${id}`));
  return (
    <div class="outcome">
      {landed.length > 0 && (
        <Notice icon={GitMerge} tone="good">
          {landed[0]?.pullRequest ? `A pull request is open for ${ids}.` : `${ids} landed on ${landed[0]?.target}.`}
        </Notice>
      )}
      {left.slice(0, LISTED).map((task) => (
        <Notice key={task.id} icon={CircleAlert} tone="warn">
          <TaskName {...task} /> {task.sentBack ? "went back to its agent." : "did not land."}
          <p>
            <Sentence text={task.message} />
          </p>
          {!task.sentBack && <NextStep next={task.next} />}
        </Notice>
      ))}
    </div>
  );
}
