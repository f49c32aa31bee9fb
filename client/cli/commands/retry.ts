import { ask } from "../daemon.ts";
import { idArgument, type Waivers, withWaivers } from "../input/options.ts";
import { paragraph } from "../terminal/flow.ts";
import { stdout } from "../terminal/screen.ts";
import { answerWithTask, type Output, verb } from "../verb.ts";

export const retry = withWaivers(
  verb("retry", {
    summary: "Queue a parked task again",
    details:
      "It goes on from the work on its branch. --allow-base-failures also retries every task that is parked for the same failing base.",
    examples: ["xonectl retry 7", "xonectl retry 7 --fresh", "xonectl retry 7 --allow-base-failures"],
  }),
)
  .addArgument(idArgument())
  .option("--fresh", "Have the agent forget its thread; the files stay")
  .action(async (id: number, { json, ...options }: Output & Waivers & { fresh?: boolean }) => {
    const task = await ask("task.retry", { id, ...options });
    const others = `Queued with it, for the same base: ${task.others.join(", ")}`;
    answerWithTask({ json }, task, task.others.length > 0 && paragraph(others, stdout.width));
  });
