import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { moveTask, type Side } from "../state/queue.ts";
import { toastFailure } from "../ui/toasts.tsx";

const dragged = signal<number | null>(null);
const place = signal<{ side: Side; other: number } | null>(null);

export const move = (id: number, side: Side, other: number) => moveTask(id, side, other).catch(toastFailure);

function end(): void {
  dragged.value = null;
  place.value = null;
}

/** Lets a queued task's card be dragged, and takes another's drop above or below it. */
export function Movable({ id, children }: { id: number; children: ComponentChildren }) {
  function hover(event: DragEvent & { currentTarget: HTMLElement }) {
    if (dragged.value === null) return;
    event.preventDefault();
    const { top, height } = event.currentTarget.getBoundingClientRect();
    place.value =
      dragged.value === id ? null : { side: event.clientY < top + height / 2 ? "before" : "after", other: id };
  }
  function drop(event: DragEvent) {
    event.preventDefault();
    if (dragged.value !== null && place.value) move(dragged.value, place.value.side, id);
    end();
  }
  function start(event: DragEvent) {
    event.dataTransfer?.setData("text/plain", `#${id}`);
    dragged.value = id;
  }
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the keyboard moves a card with J and K
    <div
      class="movable"
      draggable
      data-drop={place.value?.other === id ? place.value.side : undefined}
      onDragStart={start}
      onDragOver={hover}
      onDrop={drop}
      onDragEnd={end}
    >
      {children}
    </div>
  );
}
