import { ask } from "../daemon.ts";
import { idArgument } from "../input/options.ts";
import { answerWithTask, type Output, verb } from "../verb.ts";

export const restore = verb("restore", {
  summary: "Bring a discarded task back",
  details: "It comes back parked; retry or feedback runs it again.",
  examples: ["xonectl restore 7"],
})
  .addArgument(idArgument())
  .action(async (id: number, output: Output) => {
    answerWithTask(output, await ask("task.restore", { id }));
  });
