import { STATUS_MS, withDaemon } from "../daemon.ts";
import { answer, type Output, verb } from "../verb.ts";
import { overview } from "../views/daemon.ts";

export const status = verb("status", {
  summary: "Show the daemon and its queue",
  details: "It starts nothing, and exits with 3 if no daemon runs.",
  examples: ["xonectl status", "xonectl status --json | jq .counts"],
}).action(async (output: Output) => {
  const status = await withDaemon((daemon) => daemon.call("daemon.status", {}, STATUS_MS), { start: false });
  answer(output, status, (_, width) => overview(status, width, Date.now()));
});
