import { InvalidArgumentError } from "commander";
import type { Params } from "../../../shared/methods.ts";
import type { State } from "../../../shared/task.ts";
import { pagesOf } from "../../pages.ts";
import { count } from "../../words.ts";
import { ask, withDaemon } from "../daemon.ts";
import { projectOption, wholeNumber } from "../input/options.ts";
import { printJson, printJsonArray, stderr, stdout } from "../terminal/screen.ts";
import { dim, line } from "../terminal/text.ts";
import { type Output, verb } from "../verb.ts";
import { warnings } from "../views/daemon.ts";
import { omissions, taskTable } from "../views/list.ts";
import { nextStep, STATES } from "../views/phrases.ts";

type Filter = Params<"task.list">;

const TABLE_LIMIT = 50;

export const ls = verb("ls", {
  summary: "List tasks",
  details: 'NOTE says why a task waits or is parked. After "!" come the conditions that a done task went without.',
  examples: ["xonectl ls", "xonectl ls --state parked,done --project .", "xonectl ls --all --json"],
})
  .option("-a, --all", "Include landed and discarded tasks")
  .option("-s, --state <states>", "Only these: queued, running, parked, done, discarded", parseStates)
  .addOption(projectOption("Only the project that holds this folder"))
  .option("-n, --limit <count>", `Most tasks of each state (default: ${TABLE_LIMIT}; all for JSON)`, wholeNumber(1))
  .action(async ({ json, ...filter }: Output & Filter) => {
    if (json && (filter.limit || stdout.isTerminal)) return printJson(await ask("task.list", filter));
    if (json) return withDaemon((daemon) => printJsonArray(pagesOf(daemon.call, filter)));

    const { project, all = false } = filter;
    const [tasks, { states, landed }, status] = await withDaemon((daemon) =>
      Promise.all([
        daemon.call("task.list", { limit: TABLE_LIMIT, landed: all, ...filter }),
        daemon.call("task.count", { project }),
        daemon.call("daemon.status", {}),
      ]),
    );
    const hidden = all || filter.state?.includes("done") === false ? 0 : landed;
    const aside = hidden > 0 && line(dim(`${count(hidden, "landed task")} not shown: xonectl ls --all`));
    if (tasks.length > 0) {
      const totals = { ...states, done: states.done - hidden };
      stdout.write(taskTable(tasks, stdout.width, Date.now()), omissions(tasks, totals, stdout.width), aside);
    } else if (aside) {
      stderr.write(aside);
    } else if (filter.state || filter.project) {
      stderr.write(line("No tasks match."));
    } else {
      stderr.write(line("No tasks."), nextStep('xonectl add "what to do"', stderr.width));
    }
    stderr.write(warnings({ ...status, holds: status.holds.filter(({ tasks }) => tasks > 0) }, stderr.width));
  });

function parseStates(text: string, earlier: State[] = []): State[] {
  const named = text.split(",").map((name) => {
    const state = STATES.find((state) => state === name.trim());
    if (name.trim() === "landed") throw new InvalidArgumentError("A landed task is done: give --all --state done.");
    if (!state) throw new InvalidArgumentError(`The states are ${STATES.toReversed().join(", ")}.`);
    return state;
  });
  return [...earlier, ...named];
}
