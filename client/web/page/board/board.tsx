import { Archive, MoonStar, Plus } from "lucide-preact";
import type { State } from "../../../../shared/task.ts";
import { grouped } from "../../../words.ts";
import { openAdd } from "../forms/add.tsx";
import { call, session } from "../link/daemon.ts";
import { useAnswer } from "../state/answer.ts";
import { readAllDone, remember, status, tasks } from "../state/queue.ts";
import { Button } from "../ui/button.tsx";
import { Empty, Failure } from "../ui/notice.tsx";
import { Segments } from "../ui/segments.tsx";
import { Column, Heading } from "./column.tsx";
import { COLUMNS } from "./columns.ts";
import { picked, useCursor } from "./cursor.ts";
import { Filters, lists } from "./filter.tsx";

const MOST_URGENT: State[] = ["parked", "running", "done", "queued"];

export function Board() {
  useCursor(COLUMNS);
  useAnswer(readAllDone, []);
  const discarded = status.value?.counts.discarded ?? 0;
  if (tasks.value?.size === 0 && discarded === 0) return <Welcome />;
  const shown = picked.value ?? MOST_URGENT.find((state) => lists.value[state].length > 0) ?? "queued";
  return (
    <>
      <h1 class="unseen">Board</h1>
      <div class="toolbar">
        <Filters />
        {discarded > 0 && (
          <a class="button quiet" href="/discarded" aria-label={`${grouped(discarded)} discarded`}>
            <Archive />
            <span class="wide">{grouped(discarded)} discarded</span>
          </a>
        )}
      </div>
      <div class="narrow">
        <Segments
          options={COLUMNS.map((state) => [state, <Heading key={state} state={state} />])}
          chosen={shown}
          choose={(state) => (picked.value = state)}
        />
      </div>
      <div class="columns">
        {COLUMNS.map((state) => (
          <Column key={state} state={state} isShown={state === shown} />
        ))}
      </div>
    </>
  );
}

export function Discarded() {
  useCursor(["discarded"]);
  const { error } = useAnswer(() => call("task.list", { state: ["discarded"] }).then(remember), []);
  return (
    <>
      <h1 class="unseen">Discarded tasks</h1>
      <div class="toolbar">
        <Filters />
      </div>
      <div class="columns single">{error ? <Failure error={error} /> : <Column state="discarded" />}</div>
    </>
  );
}

function Welcome() {
  return (
    <Empty icon={MoonStar} title="No tasks yet">
      <p>Queue tasks in the evening. By morning each is a branch with evidence that it works, or says what it needs.</p>
      {!session.readOnly && <Button primary icon={Plus} label="Add the first task" run={openAdd} />}
      <p>
        In a repository: <code>xonectl add "Fix the crash on an empty file"</code>
      </p>
    </Empty>
  );
}
