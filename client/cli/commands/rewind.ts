import { ask } from "../daemon.ts";
import { idArgument } from "../input/options.ts";
import { answerWithTask, type Output, verb } from "../verb.ts";

export const rewind = verb("rewind", {
  summary: "Take a task's files back to an earlier point",
  details: "It adds a commit, so no point is lost, and parks the task.",
  examples: ["xonectl rewind 7 1      # to the end of turn 1", "xonectl rewind 7 2.3    # to checkpoint 3 of turn 2"],
})
  .addArgument(idArgument())
  .argument("<point>", "A name from xonectl timeline, or its commit")
  .action(async (id: number, to: string, output: Output) => {
    answerWithTask(output, await ask("task.rewind", { id, to }));
  });
