import { ChevronRight, type LucideIcon } from "lucide-preact";
import { type ComponentChildren, createContext } from "preact";
import { useContext, useState } from "preact/hooks";

/** The folds that the person has turned. A long list forgets a row that scrolls away, so they are kept outside it. */
export const Unfolded = createContext<Set<number> | null>(null);

interface Props {
  id?: number;
  summary: ComponentChildren;
  startsOpen?: boolean;
  children: ComponentChildren;
}

/** A line that opens to show more, which is not drawn until then. */
export function Fold({ id = 0, summary, startsOpen = false, children }: Props) {
  const [own] = useState(() => new Set<number>());
  const turned = useContext(Unfolded) ?? own;
  const [, redraw] = useState({});
  if (!children) return <div class="fold-line bare">{summary}</div>;
  const isOpen = startsOpen !== turned.has(id);
  function turn() {
    if (!turned.delete(id)) turned.add(id);
    redraw({});
  }
  return (
    <div class="fold">
      <button type="button" class="fold-line" aria-expanded={isOpen} onClick={turn}>
        {summary}
        <ChevronRight class="chevron" />
      </button>
      {isOpen && <div class="fold-body">{children}</div>}
    </div>
  );
}

/** A fold for what is seldom read. */
export function Aside({ icon: Icon, label, ...props }: Omit<Props, "summary"> & { icon: LucideIcon; label: string }) {
  return (
    <Fold
      {...props}
      summary={
        <>
          <Icon /> <span class="muted">{label}</span>
        </>
      }
    />
  );
}
