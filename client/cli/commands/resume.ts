import { ask } from "../daemon.ts";
import { projectOption } from "../input/options.ts";
import { paragraph } from "../terminal/flow.ts";
import { answer, type Output, verb } from "../verb.ts";
import { warnings } from "../views/daemon.ts";
import { homeRelative } from "../views/phrases.ts";

export const resume = verb("resume", {
  summary: "Start tasks again after a pause or a hold",
  details:
    "Without --project, it ends every pause and hold; a hold whose cause remains comes back. A parked task needs retry instead.",
  examples: ["xonectl resume", "xonectl resume --project ."],
})
  .addOption(projectOption("Only the project that holds this folder"))
  .action(async ({ json, project }: Output & { project?: string }) => {
    answer({ json }, await ask("queue.resume", { project }), (status, width) => [
      paragraph(`Resumed ${project ? `the project at ${homeRelative(project)}` : "the queue"}.`, width),
      warnings(status, width),
    ]);
  });
