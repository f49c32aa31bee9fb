import { Columns3, Keyboard, Pause, Plus, SunMoon, Sunrise } from "lucide-preact";
import { count, spendFacts } from "../../../words.ts";
import { openAdd } from "../forms/add.tsx";
import { session } from "../link/daemon.ts";
import { useKeys } from "../state/keys.ts";
import { status } from "../state/queue.ts";
import { go, route } from "../state/route.ts";
import { Button } from "../ui/button.tsx";
import { IconButton } from "../ui/icon-button.tsx";
import { setPaused } from "./banners.tsx";
import { openShortcuts } from "./shortcuts.tsx";
import { switchTheme } from "./theme.ts";

export function Header() {
  const { readOnly } = session;
  useKeys({ b: () => go("/"), m: () => go("/morning"), n: !readOnly && openAdd, "?": openShortcuts });
  const current = (view: string) => (route.value.view === view ? "page" : undefined);
  return (
    <header class="top">
      <span class="brand">
        <img src="/board.svg" alt="" width={20} height={20} />
        <span class="wide">xone</span>
      </span>
      <nav aria-label="Views">
        <a href="/" aria-current={current("board")}>
          <Columns3 class="wide" /> Board
        </a>
        <a href="/morning" aria-current={current("morning")}>
          <Sunrise class="wide" /> Morning
        </a>
      </nav>
      <Load />
      <span class="wide">
        <IconButton icon={Keyboard} label="Keyboard shortcuts" hint="Keyboard shortcuts (?)" run={openShortcuts} />
      </span>
      <IconButton icon={SunMoon} label="Switch between light and dark" run={switchTheme} />
      {readOnly && <span class="tag plain">Read-only</span>}
      {!readOnly && !status.value?.paused && (
        <Button icon={Pause} label="Pause" hint="Start no more tasks. Running ones go on" run={() => setPaused(true)} />
      )}
      {!readOnly && <Button primary icon={Plus} label="New task" hint="New task (n)" run={openAdd} />}
    </header>
  );
}

function Load() {
  if (!status.value) return null;
  const { slots, today, sandbox } = status.value;
  return (
    <p class="load dotted">
      {sandbox === "off" && <span title="Agents can read and change all that you can">Sandbox off</span>}
      <span>
        {slots.used} of {count(slots.total, "slot")} in use
      </span>
      {today.ms > 0 && <span>Today: {spendFacts(today).join(", ")}</span>}
    </p>
  );
}
