import { signal } from "@preact/signals";
import { X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "./icon-button.tsx";

/** The dialog that is open, if one is. */
export const dialog = signal<ComponentChildren>(null);

export function openDialog(content: ComponentChildren): void {
  dialog.value = content;
}

export const closeDialog = () => openDialog(null);

export function Dialog({ title, children }: { title: string; children: ComponentChildren }) {
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const shown = element.current;
    shown?.showModal();
    // Closing, unlike removing, gives the focus back.
    return () => shown?.close();
  }, []);
  return (
    <dialog ref={element} aria-labelledby="dialog-title" onCancel={closeDialog}>
      <header>
        <h2 id="dialog-title">{title}</h2>
        <IconButton icon={X} label="Close" run={closeDialog} />
      </header>
      {children}
    </dialog>
  );
}
