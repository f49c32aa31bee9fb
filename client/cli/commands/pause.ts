import { ask } from "../daemon.ts";
import { projectOption } from "../input/options.ts";
import { paragraph } from "../terminal/flow.ts";
import { answer, type Output, verb } from "../verb.ts";
import { homeRelative, nextStep } from "../views/phrases.ts";

export const pause = verb("pause", {
  summary: "Start no more tasks",
  details: "Running tasks go on; use stop for those.",
  examples: ["xonectl pause", "xonectl pause --project ."],
})
  .addOption(projectOption("Only the project that holds this folder"))
  .action(async ({ json, project }: Output & { project?: string }) => {
    answer({ json }, await ask("queue.pause", { project }), ({ slots }, width) => {
      const what = project ? `the project at ${homeRelative(project)}` : "the queue";
      return [
        paragraph([`Paused ${what}.`, slots.used > 0 && " Running tasks go on."], width),
        nextStep("xonectl resume", width),
      ];
    });
  });
