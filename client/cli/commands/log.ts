import type { TaskEvent } from "../../../shared/events.ts";
import type { Params } from "../../../shared/methods.ts";
import type { Connection } from "../../connection.ts";
import { withDaemon } from "../daemon.ts";
import { afterOption, fullOption, idArgument, noPagerOption, tailOption } from "../input/options.ts";
import { paged } from "../terminal/pager.ts";
import { printJsonLines, stdout } from "../terminal/screen.ts";
import { type Output, verb } from "../verb.ts";
import { Transcript } from "../views/transcript.ts";

type Options = Output & Omit<Params<"task.log">, "id"> & { full?: boolean; pager: boolean };

export const log = verb("log", {
  summary: "Print what a task has done so far",
  details: "With --json, each line is one event.",
  examples: ["xonectl log 7", "xonectl log 7 --full --tail 200", "xonectl log 7 --json | jq -r .type"],
})
  .addArgument(idArgument())
  .addOption(tailOption("Only the last so many events"))
  .addOption(afterOption())
  .addOption(fullOption())
  .addOption(noPagerOption())
  .action(async (id: number, { json, full, pager, ...range }: Options) => {
    const transcript = new Transcript({ width: stdout.width, full });
    const output = paged(pager && !json);
    await withDaemon(async (daemon) => {
      for await (const events of pages(daemon, { id, ...range })) {
        if (json) printJsonLines(events);
        else output.write(events.map((event) => transcript.add(event)));
      }
    });
    output.write(transcript.end());
    output.end();
  });

async function* pages(daemon: Connection, first: Params<"task.log">): AsyncGenerator<TaskEvent[]> {
  let page = await daemon.call("task.log", first);
  yield page.events;
  while (page.more) {
    page = await daemon.call("task.log", { id: first.id, after: page.events.at(-1)?.seq });
    yield page.events;
  }
}
