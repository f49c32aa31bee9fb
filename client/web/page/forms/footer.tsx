import type { ComponentChildren } from "preact";
import { Failure } from "../ui/notice.tsx";

interface Props {
  label: string;
  isBusy?: boolean;
  error?: unknown;
  autofocus?: boolean;
  children?: ComponentChildren;
}

/** The end of a dialog's form, which stays in sight: its button, and why the last try was refused. */
export function Footer({ label, isBusy, error, autofocus, children }: Props) {
  return (
    <footer class="whole">
      {error !== undefined && <Failure error={error} />}
      {children}
      <button type="submit" class="button primary" title="Ctrl-Enter" aria-busy={isBusy} autofocus={autofocus}>
        {label}
      </button>
    </footer>
  );
}
