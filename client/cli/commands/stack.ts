import { askWithProgress } from "../daemon.ts";
import { projectOption } from "../input/options.ts";
import { answer, type Output, verb } from "../verb.ts";
import { stackLines } from "../views/landing.ts";

export const stack = verb("stack", {
  summary: "Say which done tasks land together",
  details:
    "They are merged and checked in private, when a slot is free. Your branches and your checkout are not touched.",
  examples: ["xonectl stack", "xonectl stack --project . --no-wait"],
})
  .addOption(projectOption("Only the project that holds this folder"))
  .option("--no-wait", "Show what is known, and do not wait for checks")
  .action(async ({ json, project, wait }: Output & { project?: string; wait: boolean }) => {
    answer({ json }, await askWithProgress("Checking the tasks together", "stack.get", { project, wait }), stackLines);
  });
