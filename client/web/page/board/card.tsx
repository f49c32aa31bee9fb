import { Check, GitMerge, LoaderCircle, Paperclip, Timer } from "lucide-preact";
import type { Task } from "../../../../shared/task.ts";
import { costOf, count, duration, oneLine, STAGES, spendFacts, waitOf } from "../../../words.ts";
import { status } from "../state/queue.ts";
import { taskPath } from "../state/route.ts";
import { Sentence, visible } from "../text/sentence.tsx";
import { Age, CaveatTags, gistOf, projectName, Size, spelled } from "../ui/standing.tsx";

/** More than a card can show. */
const EXCERPT = 300;

export function Card({ task }: { task: Task }) {
  const { id, title, spend, attachments } = task;
  return (
    <a class="card" href={taskPath(id)} data-task={id} draggable={false}>
      <div class="card-top">
        <span class="id">#{id}</span>
        <span class="clip">{projectName(task.project)}</span>
        {attachments.length > 0 && (
          <Paperclip role="img" aria-hidden={false} aria-label={count(attachments.length, "attachment")} />
        )}
        <Age at={task.changedAt} />
      </div>
      <h3>{visible(title)}</h3>
      <Why task={task} />
      <div class="card-foot">
        <Tags task={task} />
        {spend.ms > 0 && (
          <span class="spend" title={spendFacts(spend).join(" · ")}>
            <Timer />
            {[duration(spend.ms), costOf(spend)].filter(Boolean).join(" · ")}
          </span>
        )}
      </div>
    </a>
  );
}

function Why({ task: { reason, waiting } }: { task: Task }) {
  // The banner gives a hold's cause, once for all that it holds.
  const isHeld = waiting?.code === "paused" || status.value?.holds.some(({ message }) => message === waiting?.message);
  const text = reason ? gistOf(reason) : waiting && !isHeld && waitOf(waiting);
  return text ? (
    <p class="why">
      <Sentence text={oneLine(text.slice(0, EXCERPT))} />
    </p>
  ) : null;
}

function Tags({ task }: { task: Task }) {
  const { state, reason, waiting, stage, caveats, evidence, landed, turns } = task;
  if (reason)
    return <span class={`tag ${reason.code === "question" ? "accent" : "warn"}`}>{spelled(reason.code)}</span>;
  if (waiting && waiting.code !== "slots") {
    return <span class={`tag ${waiting.needsPerson ? "warn" : "plain"}`}>{spelled(waiting.code)}</span>;
  }
  if (stage) {
    return (
      <span class="tag accent">
        <LoaderCircle class="spin" />
        {spelled(STAGES[stage])}
        {stage === "turn" && turns.length > 0 && `, turn ${turns.length + 1}`}
      </span>
    );
  }
  if (state !== "done") return null;
  return (
    <>
      {landed && (
        <span class="tag accent">
          <GitMerge /> Landed
        </span>
      )}
      {!landed && caveats.length === 0 && (
        <span class="tag good">
          <Check /> Verified
        </span>
      )}
      <CaveatTags caveats={caveats} />
      {evidence && <Size changes={evidence.changes} />}
    </>
  );
}
