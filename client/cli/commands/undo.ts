import { askWithProgress } from "../daemon.ts";
import { idArgument } from "../input/options.ts";
import { answerWithTask, type Output, verb } from "../verb.ts";

export const undo = verb("undo", {
  summary: "Revert a landed task",
  details:
    "A new commit on its target takes its change back, once the project's checks pass without it. The task is parked with its work.",
  examples: ["xonectl undo 7"],
})
  .addArgument(idArgument())
  .option("--no-check", "Run no check")
  .action(async (id: number, { check, ...output }: Output & { check: boolean }) => {
    answerWithTask(output, await askWithProgress("Undoing", "task.undo", { id, noCheck: !check }));
  });
