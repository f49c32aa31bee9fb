import { signal } from "@preact/signals";
import { X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { IconButton } from "./icon-button.tsx";
import { Failure } from "./notice.tsx";

const SHOWN_MS = 6000;

const toasts = signal<{ id: number; content: ComponentChildren }[]>([]);
let lastId = 0;

function dismiss(id: number): void {
  toasts.value = toasts.value.filter((toast) => toast.id !== id);
}

export function toast(content: ComponentChildren, { stays = false } = {}): void {
  const id = ++lastId;
  toasts.value = [...toasts.value.slice(-2), { id, content }];
  if (!stays) setTimeout(() => dismiss(id), SHOWN_MS);
}

export const toastFailure = (error: unknown) => toast(<Failure error={error} />, { stays: true });

export function Toasts() {
  return (
    <div class="toasts" role="status">
      {toasts.value.map(({ id, content }) => (
        <div class="toast" key={id}>
          <div>{content}</div>
          <IconButton icon={X} label="Dismiss" run={() => dismiss(id)} />
        </div>
      ))}
    </div>
  );
}
