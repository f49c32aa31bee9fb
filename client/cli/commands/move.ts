import { Refusal } from "../../../shared/errors.ts";
import type { Params } from "../../../shared/methods.ts";
import { ask } from "../daemon.ts";
import { idArgument, parseId } from "../input/options.ts";
import { line } from "../terminal/text.ts";
import { answer, type Output, verb } from "../verb.ts";

export const move = verb("move", {
  summary: "Change a task's place in the queue",
  details: "Projects take turns, so the order counts among the tasks of one project.",
  examples: ["xonectl move 7 --first", "xonectl move 7 --after 4"],
})
  .addArgument(idArgument())
  .option("--first", "To the front")
  .option("--last", "To the back")
  .option("--before <id>", "Just before this task", parseId)
  .option("--after <id>", "Just after this task", parseId)
  .action(async (id: number, { json, ...places }: Output & Omit<Params<"task.move">, "id">) => {
    const [place, another] = Object.entries(places);
    if (!place || another) {
      throw new Refusal("usage", "Give one of --first, --last, --before and --after.", `xonectl move ${id} --first`);
    }
    const [where, other] = place;
    const task = await ask("task.move", { id, ...places });
    answer({ json }, task, () =>
      line(`Task ${id} is now ${where}${other === true ? "" : ` task ${other}`} in the queue.`),
    );
  });
