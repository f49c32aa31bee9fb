import { session } from "../link/daemon.ts";
import { Dialog, openDialog } from "../ui/dialog.tsx";

type Shortcut = [keys: string, what: string, changes?: true];

const GROUPS: Record<string, Shortcut[]> = {
  Everywhere: [
    ["b", "Board"],
    ["m", "Morning"],
    ["n", "New task", true],
    ["?", "These shortcuts"],
  ],
  Board: [
    ["/", "Search"],
    ["h j k l", "Step through the cards"],
    ["Enter", "Open the task"],
    ["J K", "Move a queued task down or up", true],
  ],
  Task: [
    ["1 2 3 4", "Choose a tab"],
    ["f", "Write to the agent", true],
    ["Ctrl Enter", "Send", true],
    ["Shift Tab", "Up to its buttons", true],
    ["Esc", "Back"],
  ],
  "Diff and timeline": [
    ["j k", "Step through the lines", true],
    ["Enter", "Comment on the line", true],
    ["[ ]", "Previous or next file"],
    ["h l", "Earlier or later point"],
  ],
};

export const openShortcuts = () => openDialog(<Shortcuts />);

function Shortcuts() {
  return (
    <Dialog title="Keyboard shortcuts">
      <div class="shortcuts">
        {Object.entries(GROUPS).map(([group, shortcuts]) => (
          <section key={group}>
            <h3>{group}</h3>
            <dl>
              {shortcuts
                .filter(([, , changes]) => !(changes && session.readOnly))
                .map(([keys, what]) => (
                  <div key={keys}>
                    <dt>{what}</dt>
                    <dd>
                      {keys.split(" ").map((key) => (
                        <kbd key={key}>{key}</kbd>
                      ))}
                    </dd>
                  </div>
                ))}
            </dl>
          </section>
        ))}
      </div>
    </Dialog>
  );
}
