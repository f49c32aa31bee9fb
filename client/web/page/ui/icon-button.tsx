import type { LucideIcon } from "lucide-preact";

interface Props {
  icon: LucideIcon;
  label: string;
  hint?: string;
  run(): unknown;
}

export function IconButton({ icon: Icon, label, hint = label, run }: Props) {
  return (
    <button type="button" class="icon" aria-label={label} title={hint} onClick={run}>
      <Icon />
    </button>
  );
}
