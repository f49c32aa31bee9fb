import { ask } from "../daemon.ts";
import { idArgument } from "../input/options.ts";
import { answerWithTask, type Output, verb } from "../verb.ts";

export const stop = verb("stop", {
  summary: "Park a queued or running task",
  details: "Its work so far is committed, and retry continues from there.",
  examples: ["xonectl stop 7"],
})
  .addArgument(idArgument())
  .action(async (id: number, output: Output) => {
    answerWithTask(output, await ask("task.stop", { id }));
  });
