import { CircleAlert, type LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { messageOf, Refusal } from "../../../../shared/errors.ts";
import { Sentence } from "../text/sentence.tsx";

export type Tone = "plain" | "accent" | "good" | "warn" | "bad";

interface Props {
  icon: LucideIcon;
  children?: ComponentChildren;
}

export function Notice({ icon: Icon, tone, children, action }: Props & { tone: Tone; action?: ComponentChildren }) {
  return (
    <div class={`notice ${tone}`}>
      <Icon />
      <div class="notice-text">{children}</div>
      {action}
    </div>
  );
}

export function NextStep({ next }: { next: string }) {
  return (
    <p class="next">
      Next: <Sentence text={next} />
    </p>
  );
}

export function Failure({ error }: { error: unknown }) {
  return (
    <div role="alert">
      <Notice icon={CircleAlert} tone="bad">
        <p>
          <Sentence text={messageOf(error)} />
        </p>
        {error instanceof Refusal && <NextStep next={error.next} />}
      </Notice>
    </div>
  );
}

/** What a view shows in place of nothing. */
export function Empty({ icon: Icon, title, children }: Props & { title: string }) {
  return (
    <div class="empty">
      <Icon />
      <h2>{title}</h2>
      {children}
    </div>
  );
}

/** Stands in for an answer that has not come, or that failed. */
export function Pending({ error }: { error?: unknown }) {
  return <div class="pending">{error ? <Failure error={error} /> : <p class="loading">Loading…</p>}</div>;
}
