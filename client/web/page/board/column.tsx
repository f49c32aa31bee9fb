import { useLayoutEffect, useRef } from "preact/hooks";
import { Virtualizer, type VirtualizerHandle } from "virtua";
import type { State } from "../../../../shared/task.ts";
import { grouped } from "../../../words.ts";
import { session } from "../link/daemon.ts";
import { focusSoon } from "../state/keys.ts";
import { STATES } from "../ui/standing.tsx";
import { Card } from "./card.tsx";
import { cursor } from "./cursor.ts";
import { isFiltered, lists } from "./filter.tsx";
import { Movable } from "./reorder.tsx";

const WHEN_EMPTY: Record<State, string> = {
  queued: "Nothing is waiting to start.",
  running: "No agent is at work.",
  parked: "Questions and failures come here.",
  done: "Work that passes the gate comes here.",
  discarded: "Nothing has been discarded.",
};

export const Heading = ({ state }: { state: State }) => (
  <>
    {STATES[state].label} <span class="count">{grouped(lists.value[state].length)}</span>
  </>
);

export function Column({ state, isShown = true }: { state: State; isShown?: boolean }) {
  const { label, icon: Icon, tone } = STATES[state];
  const tasks = lists.value[state];
  const list = useRef<VirtualizerHandle>(null);
  const index = tasks.findIndex(({ id }) => id === cursor.value);

  // Only a card that was stepped to, or that lost the focus by moving, takes it.
  useLayoutEffect(() => {
    const focused = document.activeElement;
    const isFree =
      focused === document.body || (focused?.matches(".card") && !focused.matches(`[data-task="${cursor.value}"]`));
    if (index < 0 || !isFree) return;
    list.current?.scrollToIndex(index, { align: "nearest" });
    focusSoon(`.card[data-task="${cursor.value}"]`);
  }, [cursor.value, index]);

  return (
    <section class="column" aria-label={label} data-shown={isShown}>
      <h2>
        <Icon class={`tone ${tone}`} />
        <Heading state={state} />
      </h2>
      {tasks.length === 0 ? (
        <p class="none">{isFiltered.value ? "No task matches." : WHEN_EMPTY[state]}</p>
      ) : (
        <div class="scroll">
          <Virtualizer ref={list} data={tasks} as="ul" item="li" keepMounted={index < 0 ? [] : [index]}>
            {(task) =>
              state === "queued" && !session.readOnly ? (
                <Movable key={task.id} id={task.id}>
                  <Card task={task} />
                </Movable>
              ) : (
                <Card key={task.id} task={task} />
              )
            }
          </Virtualizer>
        </div>
      )}
    </section>
  );
}
