import { GitMerge } from "lucide-preact";
import type { Stack, StackEntry } from "../../../../shared/landing.ts";
import type { Ready as Item, Report } from "../../../../shared/report.ts";
import { LOOKS, riskSentences } from "../../../report.ts";
import { idsThatAre, readySentence, unknownSentence, whyOut } from "../../../stack.ts";
import { count, grouped } from "../../../words.ts";
import { openLand } from "../forms/land.tsx";
import { session } from "../link/daemon.ts";
import { useStacks } from "../state/stacks.ts";
import { Finding } from "../task/results.tsx";
import { Sentence } from "../text/sentence.tsx";
import { Button } from "../ui/button.tsx";
import { Part } from "../ui/part.tsx";
import { CaveatTags, projectName, Size, TaskName } from "../ui/standing.tsx";
import { More } from "./needs.tsx";

const PLACES: Record<StackEntry["status"], [tone: string, label: string]> = {
  ready: ["good", "Ready"],
  unknown: ["plain", "Not yet combined"],
  conflict: ["bad", "Conflict"],
  fails: ["bad", "Fails"],
  edited: ["warn", "Edited"],
  after: ["warn", "Waits"],
};

/** A sentence starts with ids, which beside the page's many counts would read as one more. */
const named = (sentence: string) => `${/^\d+(,| and) /.test(sentence) ? "Tasks" : "Task"} ${sentence}`;

const summaryOf = (stack: Stack) =>
  [readySentence(stack), unknownSentence(stack)].flatMap((sentence) => (sentence ? named(sentence) : [])).join(" ");

/** The done tasks of each project and target, the riskiest first, under what is known of them together. */
export function Ready({ ready }: Pick<Report, "ready">) {
  const stacks = useStacks();
  const groups = Map.groupBy(ready.items, ({ task }) => `${task.project}\0${task.target}`);
  return (
    <Part icon={GitMerge} title="Ready to land" note={grouped(ready.total)}>
      {[...groups].map(([key, items]) => {
        const [project = "", target = ""] = key.split("\0");
        const stack = stacks.find((each) => each.project === project && each.target === target);
        return (
          <div class="item stack" key={key}>
            <div class="item-head">
              <div class="grow">
                <h3>
                  {projectName(project)} <span class="muted">onto</span> <code>{target}</code>
                </h3>
                {stack && (
                  <p class="muted">
                    <Sentence text={summaryOf(stack)} />
                  </p>
                )}
              </div>
              {stack && <LandButton stack={stack} />}
            </div>
            <ul>
              {items.map((item) => (
                <Row key={item.task.id} item={item} entry={stack?.entries.find(({ id }) => id === item.task.id)} />
              ))}
            </ul>
          </div>
        );
      })}
      <More total={ready.total} shown={ready.items.length} />
    </Part>
  );
}

/** Does what `land --all` does for one stack. Landing checks what the stack has not yet, so those tasks count too. */
function LandButton({ stack }: { stack: Stack }) {
  const ids = [...idsThatAre("ready", stack), ...idsThatAre("unknown", stack)];
  if (session.readOnly || ids.length === 0) return null;
  const selection = { all: true, project: stack.project, target: stack.target };
  return <Button primary icon={GitMerge} label={`Land ${count(ids.length, "task")}`} run={() => openLand(selection)} />;
}

function Row({ item, entry }: { item: Item; entry: StackEntry | undefined }) {
  const { task, look } = item;
  // A caveat's code is in its tag.
  const risks = [
    ...task.caveats.map(({ message }) => message),
    ...riskSentences({ ...item, risks: item.risks.filter((risk) => risk !== "caveats") }),
  ];
  const why = entry && whyOut(entry, task.target);
  const [tone, label] = PLACES[entry?.status ?? "unknown"];
  return (
    <li>
      <div class="item-head">
        <span class="grow">
          <TaskName {...task} /> <CaveatTags caveats={task.caveats} />
        </span>
        <span class="muted dotted">
          {LOOKS[look] && <span>{LOOKS[look]}</span>}
          {task.evidence && <Size changes={task.evidence.changes} />}
        </span>
        <span class={`tag ${tone}`}>{label}</span>
      </div>
      {why && (
        <Finding mark="bad">
          <Sentence text={named(why)} />
        </Finding>
      )}
      {risks.map((risk) => (
        <Finding key={risk} mark="warning">
          <Sentence text={risk} />
        </Finding>
      ))}
    </li>
  );
}
