import { Option } from "commander";
import type { Params } from "../../../shared/methods.ts";
import { withDaemon } from "../daemon.ts";
import { idArgument, noPagerOption } from "../input/options.ts";
import { showDiff } from "../reading.ts";
import { printJson } from "../terminal/screen.ts";
import { type Output, verb } from "../verb.ts";

type Options = Output & Omit<Params<"task.diff">, "id" | "binary"> & { pager: boolean; peek?: boolean };

export const diff = verb("diff", {
  summary: "Show what a task changed",
  details: "A point is a name from the timeline, or its commit. Piped, the output is a patch for git apply.",
  examples: [
    "xonectl diff 7",
    "xonectl diff 7 --new",
    "xonectl diff 7 --from 1 --to 2 --stat",
    "xonectl diff 7 | git apply",
  ],
})
  .addArgument(idArgument())
  .addOption(new Option("--new", "Only what changed since you last looked").conflicts(["from", "to"]))
  .option("--from <point>", "Compare from here (default: the base)")
  .option("--to <point>", "Compare to here (default: the head)")
  .option("--stat", "List the files instead")
  .option("--peek", "Do not count this as a look")
  .addOption(noPagerOption())
  .action((id: number, { json, pager, peek, ...range }: Options) =>
    withDaemon(async (daemon) => {
      if (json) printJson(await daemon.call("task.diff", { id, ...range }));
      else await showDiff(daemon, { id, ...range }, { pager, peek });
    }),
  );
