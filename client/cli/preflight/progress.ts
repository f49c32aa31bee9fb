import type { Progress } from "../../../shared/methods/preflight.ts";
import type { Params } from "../../../shared/methods.ts";
import type { Connection } from "../../connection.ts";
import { oneLine } from "../../words.ts";
import { stderr } from "../terminal/screen.ts";
import { statusLine } from "../terminal/status-line.ts";
import { line } from "../terminal/text.ts";

/** Each step has a deadline of its own in the daemon. */
const PATIENT_MS = 24 * 3_600_000;

/** Runs a preflight. A terminal gets one line that is redrawn, and a log gets a line for each step. */
export async function withProgress(
  daemon: Connection,
  params: Params<"queue.preflight">,
  { silent }: { silent: boolean },
) {
  let now: Progress = { done: 0, total: 0, doing: [] };
  const status = statusLine(() =>
    now.total > 0 ? `${now.done}/${now.total} ${oneLine(now.doing.join(" · "))}` : "Checking",
  );
  const events = daemon.notifications("preflight.event");
  void (async () => {
    for await (const [next] of events) {
      const begun = next.doing.filter((doing) => !now.doing.includes(doing));
      if (!silent && !stderr.isCapable)
        stderr.write(begun.map((doing) => line(`${next.done}/${next.total} ${oneLine(doing)}`)));
      now = next;
    }
  })();
  return daemon.call("queue.preflight", params, PATIENT_MS).finally(status.stop);
}
