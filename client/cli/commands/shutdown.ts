import { Refusal } from "../../../shared/errors.ts";
import { NotRunning } from "../../connection.ts";
import { stopDaemon } from "../../stop.ts";
import { count } from "../../words.ts";
import { withDaemon } from "../daemon.ts";
import { paragraph } from "../terminal/flow.ts";
import { answer, type Output, verb } from "../verb.ts";

export const shutdown = verb("shutdown", {
  summary: "Stop the daemon",
  details: "Running turns are cut and their work is committed. They go on when the daemon next starts.",
  examples: ["xonectl shutdown"],
}).action(async (output: Output) => {
  const stopped = await withDaemon(stopDaemon, { start: false }).catch((error) => {
    throw error instanceof NotRunning ? new Refusal(error.code, error.message, "There is nothing to stop.") : error;
  });
  answer(output, stopped, ({ running }, width) =>
    paragraph(
      ["The daemon has stopped.", running > 0 && ` ${count(running, "task")} will go on when it starts.`],
      width,
    ),
  );
});
