import { Brain, CornerDownRight, History, LoaderCircle, Scissors, Square, SquareCheck, SquareDot } from "lucide-preact";
import { memo } from "preact/compat";
import { checkLabel } from "../../../transcript.ts";
import { clockTime, short, turnEnding, waitOf } from "../../../words.ts";
import { Markdown } from "../text/markdown.tsx";
import { Sentence, visible } from "../text/sentence.tsx";
import { CaveatTags, Size, StateTag } from "../ui/standing.tsx";
import { Aside } from "./fold.tsx";
import { CheckResult, Finding, printed, VerdictResult } from "./results.tsx";
import type { Of, Row } from "./rows.ts";
import { ToolCall } from "./tool.tsx";

const PURPOSES = {
  brief: "from the brief",
  feedback: "on your feedback",
  repair: "repairing",
  merge: "merging",
  continue: "continuing",
};

// Not the tick of a check: that a step is done is the agent's claim.
const BOXES = { pending: <Square />, "in-progress": <SquareDot class="tone accent" />, done: <SquareCheck /> };

export const Entry = memo(({ row, isLive }: { row: Row; isLive: boolean }) => {
  switch (row.type) {
    case "text":
      return <Markdown text={row.text} />;
    case "output":
      return <pre class={row.stream}>{printed(row.text)}</pre>;
    case "reasoning":
      return (
        <Aside id={row.seq} icon={Brain} label="Reasoning">
          <Markdown text={row.text} />
        </Aside>
      );
    case "request":
      return (
        <Aside
          id={row.seq}
          icon={CornerDownRight}
          label={`What the agent was sent${row.fresh ? ", in a new thread" : ""}`}
        >
          <pre class="block">{visible(row.text)}</pre>
        </Aside>
      );
    case "tool-call":
      return <ToolCall call={row} result={row.result} isLive={isLive} />;
    case "plan":
      return (
        <ul class="plan" aria-label="The agent's plan">
          {row.steps.map(({ text, status }, at) => (
            <li key={at}>
              {BOXES[status]} {visible(text)} <span class="unseen">({status})</span>
            </li>
          ))}
        </ul>
      );
    case "turn-start":
      return <Heading title={`Turn ${row.turn}`} note={`${row.agent}, ${PURPOSES[row.purpose]}`} at={row.at} />;
    case "stage":
      return <Heading title="Judge" note="" at={row.at} />;
    case "turn-end":
      return <TurnEnd {...row} />;
    case "feedback":
      return (
        <div class="said">
          <p class="muted">You, at {clockTime(row.at)}</p>
          <Markdown text={row.text} />
        </div>
      );
    case "notice":
      return (
        <Finding mark="warning">
          <Sentence text={row.text} />
        </Finding>
      );
    case "point":
      return (
        <div class="finding">
          <History /> {visible(row.point.summary)}
        </div>
      );
    case "check-start":
      return (
        <div class="finding">
          <LoaderCircle class={isLive ? "spin" : undefined} />
          <span>
            {checkLabel(row)} <code>{visible(row.command)}</code> started
          </span>
        </div>
      );
    case "check":
      return <CheckResult id={row.seq} check={row} label={checkLabel(row)} />;
    case "verdict":
      return <VerdictResult verdict={row.verdict} judge={row} />;
    case "state":
      return (
        <div class="transition">
          <StateTag task={{ state: row.state, landed: null }} /> <CaveatTags caveats={row.caveats} />
          <Sentence text={row.reason?.message ?? (row.waiting ? waitOf(row.waiting) : "")} />
        </div>
      );
  }
});

function Heading({ title, note, at }: { title: string; note: string; at: string }) {
  return (
    <h2 class="rule">
      {title} <span class="muted">{note}</span> <time dateTime={at}>{clockTime(at)}</time>
    </h2>
  );
}

function TurnEnd(end: Of<"turn-end">) {
  return (
    <div class="finding muted">
      {end.outcome === "cut" ? <Scissors class="tone warn" /> : <History />}
      <div>
        <p class="dotted">
          <span class={end.outcome === "cut" ? "tone warn" : undefined}>
            Turn {end.turn} {turnEnding(end)}
          </span>
          <Size changes={end.changes} />
          {end.commit && <span>{short(end.commit)}</span>}
        </p>
        {end.detail && <Sentence text={end.detail} />}
      </div>
    </div>
  );
}
