import { Eye, FileDiff, History, MessageSquareQuote, Scissors, ShieldQuestion, Text } from "lucide-preact";
import type { Evidence as Observed } from "../../../../shared/evidence.ts";
import type { Task, Turn } from "../../../../shared/task.ts";
import { brokenOriginals, gapsIn, observations, TRIALS } from "../../../evidence.ts";
import { count, short, turnEnding, WITHHELD } from "../../../words.ts";
import { taskPath } from "../state/route.ts";
import { Markdown } from "../text/markdown.tsx";
import { Sentence, visible, visiblePath } from "../text/sentence.tsx";
import { Pane } from "../ui/pane.tsx";
import { Part } from "../ui/part.tsx";
import { homeRelative, Size } from "../ui/standing.tsx";
import { Facts } from "./facts.tsx";
import { Aside } from "./fold.tsx";
import { CheckResult, Finding, VerdictResult } from "./results.tsx";

/** What xone saw, what the agent says and what nobody knows, kept apart. */
export function Evidence({ task }: { task: Task }) {
  const { evidence, turns, head } = task;
  const claim = turns.findLast(({ message }) => /\S/.test(message));
  const hasBegun = turns.length > 0 || evidence !== null;
  const gaps = hasBegun ? gapsIn(evidence) : [];
  return (
    <Pane label="Evidence">
      <div class="page">
        {(task.brief.trim() !== task.title || task.criteria.length > 0) && (
          <Part icon={Text} title="Brief">
            <Markdown text={task.brief} />
            {task.criteria.length > 0 && <Markdown text={["**It is done when**", ...task.criteria].join("\n- ")} />}
            {task.originalBrief !== null && (
              <Aside icon={History} label="Your first words">
                <Markdown text={task.originalBrief} />
              </Aside>
            )}
          </Part>
        )}
        <Part icon={Eye} title="Observed by xone" note={head ? `at ${short(head)}` : undefined}>
          {!hasBegun && <p class="muted">Nothing yet: no turn has ended.</p>}
          {evidence && <Gate evidence={evidence} id={task.id} />}
          {turns.length > 0 && <Turns turns={turns} id={task.id} />}
          {task.withheld.map(({ path, why }) => (
            <Finding mark="warning" key={path}>
              <code>{visiblePath(path)}</code> {WITHHELD[why]}, so it is withheld from every commit. It is in{" "}
              <code>{homeRelative(task.folder)}/withheld</code>
            </Finding>
          ))}
        </Part>
        {claim && (
          <Part icon={MessageSquareQuote} title="Claimed by the agent" note={`in turn ${claim.n}, not verified`}>
            <Markdown text={claim.message} />
          </Part>
        )}
        {gaps.length > 0 && (
          <Part icon={ShieldQuestion} title="Not checked">
            {gaps.map((gap) => (
              <Finding mark="unknown" key={gap}>
                <Sentence text={gap} />
              </Finding>
            ))}
          </Part>
        )}
        <div class="without-aside">
          <Facts task={task} />
        </div>
      </div>
    </Pane>
  );
}

function Gate({ evidence, id }: { evidence: Observed; id: number }) {
  const { protectedPaths, setupFailure, checks, verdict, judge, changes } = evidence;
  return (
    <>
      {protectedPaths.map((path) => (
        <Finding mark="bad" key={path}>
          Changed the protected path <code>{visiblePath(path)}</code>
        </Finding>
      ))}
      {setupFailure && <CheckResult check={setupFailure} label="Set-up" />}
      {checks.map((check) => (
        <CheckResult key={check.command} check={check} label="Check" />
      ))}
      {brokenOriginals(evidence).map((check) => (
        <CheckResult key={check.command} check={check} label={TRIALS.originals} />
      ))}
      {observations(evidence).map(({ tone, text, names }) => (
        <Finding mark={tone} key={text}>
          <Sentence text={text} />
          {names.length > 0 && <p class="muted">{visible(names.join(", "))}</p>}
        </Finding>
      ))}
      {judge && <VerdictResult verdict={verdict} judge={judge} />}
      <a class="finding" href={taskPath(id, "diff")}>
        <FileDiff />
        {changes.files === 0 ? (
          "Changed nothing"
        ) : (
          <span>
            Changed <Size changes={changes} />
          </span>
        )}
      </a>
    </>
  );
}

function Turns({ turns, id }: { turns: Turn[]; id: number }) {
  const cut = turns.filter(({ outcome }) => outcome === "cut");
  return (
    <a class="finding" href={taskPath(id, "timeline")}>
      {cut.length > 0 ? <Scissors class="tone warn" /> : <History />}
      <span>
        Took {count(turns.length, "turn")}{" "}
        <span class="muted">
          {cut.map((turn) => `· turn ${turn.n} was ${turnEnding(turn)} and kept its work`).join(" ")}
        </span>
      </span>
    </a>
  );
}
