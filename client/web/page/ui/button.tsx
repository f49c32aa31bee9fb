import type { LucideIcon } from "lucide-preact";
import { useState } from "preact/hooks";
import { toastFailure } from "./toasts.tsx";

interface Props {
  label: string;
  icon?: LucideIcon;
  hint?: string;
  primary?: boolean;
  run(): unknown;
}

/** A button that runs one command at a time, and shows a refusal. */
export function Button({ label, icon: Icon, hint, primary, run }: Props) {
  const [isBusy, setBusy] = useState(false);
  async function press() {
    if (isBusy) return;
    setBusy(true);
    await Promise.resolve(run()).catch(toastFailure);
    setBusy(false);
  }
  return (
    <button type="button" class={primary ? "button primary" : "button"} title={hint} aria-busy={isBusy} onClick={press}>
      {Icon && <Icon />}
      <span>{label}</span>
    </button>
  );
}
