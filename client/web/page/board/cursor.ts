import { signal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import type { State } from "../../../../shared/task.ts";
import { session } from "../link/daemon.ts";
import { focusSoon, useKeys } from "../state/keys.ts";
import { lists } from "./filter.tsx";
import { move } from "./reorder.tsx";

/** The task whose card has the focus. It is kept while a task is open, so that the way back leads to its card. */
export const cursor = signal<number | null>(null);

/** The one column that a narrow screen shows, once the person has picked it or stepped to it. */
export const picked = signal<State | null>(null);

const clamp = (index: number, { length }: unknown[]) => Math.max(0, Math.min(index, length - 1));

/** Steps through the cards of these columns by key. */
export function useCursor(states: readonly State[]): void {
  function locate() {
    const columns = states.map((state) => lists.value[state]).filter((tasks) => tasks.length > 0);
    const column = columns.findIndex((tasks) => tasks.some(({ id }) => id === cursor.value));
    return { columns, column, row: columns[column]?.findIndex(({ id }) => id === cursor.value) ?? 0 };
  }
  const step = (across: number, down: number) => () => {
    const { columns, column, row } = locate();
    const tasks = columns[column < 0 ? 0 : clamp(column + across, columns)] ?? [];
    const task = tasks[column < 0 ? 0 : clamp(row + down, tasks)];
    if (task && states.length > 1) picked.value = task.state;
    cursor.value = task?.id ?? null;
    focusSoon(`.card[data-task="${cursor.value}"]`, 0);
  };
  const shift = (down: number) => () => {
    const { columns, column, row } = locate();
    const [task, other] = [columns[column]?.[row], columns[column]?.[row + down]];
    if (task?.state === "queued" && other) move(task.id, down < 0 ? "before" : "after", other.id);
  };
  const [left, right, up, down] = [step(-1, 0), step(1, 0), step(0, -1), step(0, 1)];
  const arrows = { ArrowLeft: left, ArrowRight: right, ArrowUp: up, ArrowDown: down };
  useKeys({ ...arrows, h: left, l: right, k: up, j: down, ...(!session.readOnly && { K: shift(-1), J: shift(1) }) });

  useLayoutEffect(() => {
    const follow = ({ target }: Event) => {
      const card = target instanceof Element && target.closest<HTMLElement>(".card");
      cursor.value = card ? Number(card.dataset.task) : null;
    };
    const events = ["focusin", "pointerdown"];
    for (const name of events) addEventListener(name, follow);
    return () => {
      for (const name of events) removeEventListener(name, follow);
    };
  }, []);
}
