import type { LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";

interface Props {
  icon: LucideIcon;
  title: string;
  note?: string;
  children: ComponentChildren;
}

/** A headed section of a page that is read from top to bottom. */
export function Part({ icon: Icon, title, note, children }: Props) {
  return (
    <section class="part" aria-label={title}>
      <h2>
        <Icon /> {title} <span class="muted">{note}</span>
      </h2>
      {children}
    </section>
  );
}
