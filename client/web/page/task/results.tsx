import { CircleHelp, FlaskConical, Check as Tick, TriangleAlert, X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import type { Check, Judgement, Trial, Verdict } from "../../../../shared/evidence.ts";
import { tally } from "../../../evidence.ts";
import { checkEnding, duration, verdictEnding } from "../../../words.ts";
import { Markdown } from "../text/markdown.tsx";
import { visible } from "../text/sentence.tsx";
import { Fold } from "./fold.tsx";

const MARKS = {
  good: <Tick class="tone good" />,
  bad: <X class="tone bad" />,
  warning: <TriangleAlert class="tone warn" />,
  unknown: <CircleHelp class="tone warn" />,
};

export function Finding({ mark, children }: { mark: keyof typeof MARKS; children: ComponentChildren }) {
  return (
    <div class="finding">
      {MARKS[mark]}
      <div>{children}</div>
    </div>
  );
}

/** What a program printed. A progress bar redraws its line, and here each drawing gets a line of its own. */
export const printed = (text: string) => visible(text.replace(/\r\n?/g, "\n"));

export function CheckResult({ check, label, id }: { check: Check & { trial?: Trial }; label: string; id?: number }) {
  const passed = check.status === "passed";
  // A run on the old code is there to compare with, so its failure is no fault of the task.
  const isComparison = check.trial === "proof" || check.trial === "base";
  const summary = (
    <>
      {isComparison ? <FlaskConical /> : MARKS[passed ? "good" : "bad"]}
      <span class="grow">
        {label} <code>{visible(check.command)}</code> {checkEnding(check)}{" "}
        <span class="muted">
          {check.tests && `· ${tally(check.tests)} `}·&nbsp;{duration(check.durationMs)}
        </span>
      </span>
    </>
  );
  return (
    <Fold id={id} summary={summary} startsOpen={!passed && id === undefined}>
      {/\S/.test(check.output) && <pre class="block">{printed(check.output.trimEnd())}</pre>}
    </Fold>
  );
}

export function VerdictResult({ verdict, judge }: { verdict: Verdict | null; judge: Judgement }) {
  return (
    <Finding mark={verdict === "pass" ? "good" : verdict === "fail" ? "bad" : "unknown"}>
      <p>
        Judge <strong>{judge.agent}</strong> {verdictEnding(verdict)}
      </p>
      <div class="muted">
        <Markdown text={[judge.summary, "", ...judge.findings.map((finding) => `- ${finding}`)].join("\n")} />
      </div>
    </Finding>
  );
}
