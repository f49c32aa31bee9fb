import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

interface Props {
  label: string;
  onFocusIn?(event: FocusEvent): void;
  children: ComponentChildren;
}

/** The part of a view that scrolls. It takes the focus so that the keys scroll it, but never from a control in use. */
export function Pane({ label, onFocusIn, children }: Props) {
  const element = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const options = { preventScroll: true, focusVisible: false };
    if (document.activeElement?.matches("body, nav a")) element.current?.focus(options);
  }, []);
  return (
    <section ref={element} class="scroll" id="pane" aria-label={label} tabIndex={0} onFocusIn={onFocusIn}>
      {children}
    </section>
  );
}
