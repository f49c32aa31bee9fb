import { render } from "preact";
import { App } from "./frame/app.tsx";
import { applyTheme } from "./frame/theme.ts";
import { logIn } from "./link/bridge.ts";
import { session } from "./link/daemon.ts";
import { keepUpToDate } from "./state/queue.ts";
import { takeOverLinks } from "./state/route.ts";
import { Pending } from "./ui/notice.tsx";

applyTheme();
takeOverLinks();
// A new address pasted into an open tab differs only in its fragment, which loads nothing by itself.
addEventListener("hashchange", () => location.reload());
// A file dropped beside a form would replace the page.
for (const name of ["dragover", "drop"] as const) {
  addEventListener(name, (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
}

try {
  Object.assign(session, await logIn());
  render(<App />, document.body);
  await keepUpToDate();
} catch (error) {
  render(
    <main class="shut">
      <img src="/board.svg" alt="" width={40} height={40} />
      <h1>The board cannot be shown</h1>
      <Pending error={error} />
    </main>,
    document.body,
  );
}
