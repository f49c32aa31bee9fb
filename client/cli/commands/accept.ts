import { ask } from "../daemon.ts";
import { idArgument } from "../input/options.ts";
import { answerWithTask, type Output, verb } from "../verb.ts";

export const accept = verb("accept", {
  summary: "Call a parked task done",
  details: "It carries a caveat that says so, wherever it is shown.",
  examples: ["xonectl accept 7"],
})
  .addArgument(idArgument())
  .action(async (id: number, output: Output) => {
    answerWithTask(output, await ask("task.accept", { id }));
  });
