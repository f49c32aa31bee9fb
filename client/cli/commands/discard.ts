import { ask } from "../daemon.ts";
import { idArgument } from "../input/options.ts";
import { line } from "../terminal/text.ts";
import { answerWithTask, type Output, verb } from "../verb.ts";

export const discard = verb("discard", {
  summary: "Set a task aside",
  details: "It is stopped if it runs. Its branch stays, and restore brings it back.",
  examples: ["xonectl discard 7"],
})
  .addArgument(idArgument())
  .action(async (id: number, output: Output) => {
    answerWithTask(output, await ask("task.discard", { id }), line(`  To undo: xonectl restore ${id}`));
  });
