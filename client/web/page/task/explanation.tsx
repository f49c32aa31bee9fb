import { CircleAlert, GitMerge, Hourglass, MessageCircleQuestion, TriangleAlert } from "lucide-preact";
import type { Task } from "../../../../shared/task.ts";
import { whyOut } from "../../../stack.ts";
import { waitOf } from "../../../words.ts";
import { session } from "../link/daemon.ts";
import { useStacks } from "../state/stacks.ts";
import { Markdown } from "../text/markdown.tsx";
import { Sentence } from "../text/sentence.tsx";
import { NextStep, Notice } from "../ui/notice.tsx";
import { gistOf } from "../ui/standing.tsx";
import { Waiver } from "./actions.tsx";

/** A next step that is no more than one of the page's own controls. */
const HAS_A_CONTROL = /^xonectl (feedback|retry|diff|show) \d+( "…")?$/;

/** Why a task waits or is parked, and what a done task went without. */
export function Explanation({ task }: { task: Task }) {
  const { reason, waiting, caveats } = task;

  const isQuestion = reason?.code === "question";
  return (
    <section class="explanation" aria-label="Where it stands" tabIndex={0}>
      {reason && (
        <Notice
          icon={isQuestion ? MessageCircleQuestion : CircleAlert}
          tone={isQuestion ? "accent" : "warn"}
          action={<Waiver task={task} />}
        >
          {isQuestion && <strong>The agent asks</strong>}
          {isQuestion ? <Markdown text={gistOf(reason)} /> : <Sentence text={reason.message} />}
          {(session.readOnly || !HAS_A_CONTROL.test(reason.next)) && <NextStep next={reason.next} />}
        </Notice>
      )}
      {waiting && (
        <Notice icon={Hourglass} tone={waiting.needsPerson ? "warn" : "plain"}>
          <Sentence text={waitOf(waiting)} />
        </Notice>
      )}
      {task.state === "done" && !task.landed && <Obstacle task={task} />}
      {caveats.length > 0 && (
        <Notice icon={TriangleAlert} tone="warn">
          {caveats.map(({ code, message }) => (
            <p key={code}>
              <Sentence text={message} />
            </p>
          ))}
        </Notice>
      )}
    </section>
  );
}

/** What keeps a done task from landing with the others. */
function Obstacle({ task }: { task: Task }) {
  const entry = useStacks()
    .flatMap(({ entries }) => entries)
    .find(({ id }) => id === task.id);
  const why = entry && whyOut(entry, task.target);
  return why ? (
    <Notice icon={GitMerge} tone="bad">
      <Sentence text={`Task ${why}`} />
    </Notice>
  ) : null;
}
