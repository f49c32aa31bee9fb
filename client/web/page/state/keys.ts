import { useLayoutEffect, useRef } from "preact/hooks";

export const isSubmit = (event: KeyboardEvent) => event.key === "Enter" && (event.metaKey || event.ctrlKey);

const TYPING = "input:not([type=range]), textarea, select, dialog";

/** Single-key shortcuts, by `event.key`, for as long as the view is shown. They rest while the person types. */
export function useKeys(actions: Record<string, (() => unknown) | false>): void {
  const latest = useRef(actions);
  latest.current = actions;
  useLayoutEffect(() => {
    const listen = (event: KeyboardEvent) => {
      const action = latest.current[event.key];
      const isTyping = event.target instanceof Element && event.target.closest(TYPING);
      if (!action || isTyping || event.defaultPrevented || event.metaKey || event.ctrlKey || event.altKey) return;
      if (document.querySelector("dialog[open]")) return;
      event.preventDefault();
      action();
    };
    addEventListener("keydown", listen);
    return () => removeEventListener("keydown", listen);
  }, []);
}

/** Focuses what `selector` finds. A row of a long list exists only some frames after it is scrolled to. */
export function focusSoon(selector: string, frames = 20): void {
  const element = document.querySelector<HTMLElement>(selector);
  element?.focus({ preventScroll: true });
  if (document.activeElement !== element && frames > 0) requestAnimationFrame(() => focusSoon(selector, frames - 1));
}
