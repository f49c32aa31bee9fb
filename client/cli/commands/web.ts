import { InvalidArgumentError } from "commander";
import type * as Board from "../../web/main.ts";
import { runApart } from "../apart.ts";
import { wholeNumber } from "../input/options.ts";
import { verb } from "../verb.ts";

const PORT_HINT = "A port is a number from 1 to 65535.";

function parsePort(text: string): number {
  const port = wholeNumber(1, PORT_HINT)(text);
  if (port > 65535) throw new InvalidArgumentError(PORT_HINT);
  return port;
}

export const web = verb("web", {
  summary: "Open the board in a browser",
  details:
    "It serves on 127.0.0.1 until Ctrl-C, which leaves the tasks running. The address that it prints lets one browser in.",
  examples: ["xonectl web", "xonectl web --read-only", "xonectl web --no-open --port 4700"],
})
  .option("--port <number>", "Listen on this port (default: a free one)", parsePort)
  .option("--no-open", "Only print the address")
  .option("--read-only", "Watch, with no controls")
  .action((options: Board.Options) => runApart<typeof Board>("web", options));
