import { messageOf } from "../../../shared/errors.ts";
import type { FileChange } from "../../../shared/evidence.ts";
import type { Task } from "../../../shared/task.ts";
import type { Connection } from "../../connection.ts";
import { ask, withDaemon } from "../daemon.ts";
import { fullOption, idArgument } from "../input/options.ts";
import { printJson, stdout } from "../terminal/screen.ts";
import { type Output, verb } from "../verb.ts";
import { card } from "../views/card.ts";

export const show = verb("show", {
  summary: "Show a task and its evidence",
  details: "What xone observed is kept apart from what the agent claims, and from what was not checked.",
  examples: ["xonectl show 7", "xonectl show 7 --full", "xonectl show 7 --json | jq -r .branch"],
})
  .addArgument(idArgument())
  .addOption(fullOption())
  .action(async (id: number, { json, full }: Output & { full?: boolean }) =>
    json ? printJson(await ask("task.get", { id })) : showTask(id, full),
  );

export const showTask = (id: number, full?: boolean) =>
  withDaemon(async (daemon) => {
    const task = await daemon.call("task.get", { id });
    stdout.write(card(task, await filesOf(daemon, task), { width: stdout.width, full }, Date.now()));
  });

/** What a task changed, or why git cannot say. A task matters most when its project is gone, so that is no error. */
export async function filesOf(daemon: Connection, { id, base, head }: Task): Promise<FileChange[] | string> {
  if (base === head) return [];
  return daemon.call("task.diff", { id, to: head ?? undefined, stat: true }).then(({ files }) => files, messageOf);
}
