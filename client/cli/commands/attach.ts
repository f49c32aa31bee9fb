import type { Params } from "../../../shared/methods.ts";
import type { Task } from "../../../shared/task.ts";
import { followTask, isSettled } from "../../follow.ts";
import { oneLine } from "../../words.ts";
import { LOST, watchLink } from "../daemon.ts";
import { afterOption, fullOption, idArgument, tailOption } from "../input/options.ts";
import { paragraph } from "../terminal/flow.ts";
import { printJsonLines, stderr, stdout } from "../terminal/screen.ts";
import { bold, dim, line, type Text } from "../terminal/text.ts";
import { type Output, verb } from "../verb.ts";
import { omitted } from "../views/fold.ts";
import { warning } from "../views/phrases.ts";
import { explanation, standing, stateOf } from "../views/standing.ts";
import { Transcript } from "../views/transcript.ts";

type Options = Output & Omit<Params<"task.watch">, "id"> & { full?: boolean };

const TAIL = 500;
const TAIL_BYTES = 256 * 1024;

export const attach = verb("attach", {
  summary: "Watch a task work",
  details:
    "It ends when the task is done, parked or discarded, and carries on if the daemon restarts. Ctrl-C leaves the task running.",
  examples: ["xonectl attach 7", "xonectl attach 7 --tail 0", "xonectl attach 7 --json --after 120"],
})
  .addArgument(idArgument())
  .addOption(tailOption(`Start this many events back (default: ${TAIL}; all for JSON)`))
  .addOption(afterOption())
  .addOption(fullOption())
  .action(async (id: number, { json, full, after, tail }: Options) => {
    const transcript = new Transcript({ width: stdout.width, full });
    const link = await watchLink(() => {
      if (stdout.isTerminal) stdout.write(transcript.end());
      stderr.write(warning(LOST, stderr.width));
    });
    const byDefault = !json && after === undefined && tail === undefined;
    const params = byDefault ? { id, tail: TAIL, tailBytes: TAIL_BYTES } : { id, after, tail };
    const events = followTask(link, params, (task, skipped) => {
      if (!json) stdout.write(opening(task, skipped, tail === 0));
    });
    try {
      for await (const event of events) {
        if (json) printJsonLines([event]);
        else stdout.write(transcript.add(event));
      }
    } finally {
      stdout.write(transcript.end());
    }
  });

function opening(task: Task, skipped: number, skipsAll: boolean): Text {
  if (skipsAll) return standing(task, stdout.width);
  const { id, title, state } = task;
  return [
    paragraph(bold(`Task ${id}: ${oneLine(title)}`), stdout.width),
    (state === "queued" || task.landed !== null) && [line("● ", stateOf(task)), explanation(task, stdout.width)],
    stdout.isTerminal && !isSettled(state) && line(dim("Ctrl-C leaves it running.")),
    skipped > 0 && line(omitted(skipped, "event", "end"), dim(`: xonectl log ${id}`)),
  ];
}
