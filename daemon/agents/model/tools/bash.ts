import { stripVTControlCharacters } from "node:util";
import * as z from "zod";
import { describeExit, runChild } from "../../../process/child.ts";
import { withDeadline } from "../../../process/deadline.ts";
import { Tail } from "../../../process/tail.ts";
import { defineTool, MAX_BYTES, MAX_LINES } from "./tool.ts";

/** Under the default stall limit, so that a command that hangs costs a call and not the turn. */
const DEFAULT_SECONDS = 300;

export const bash = defineTool({
  description:
    "Run a command with bash, in the project's folder, with no input and no terminal. Returns the last 2,000 lines or " +
    "50 KB of its output. Each call has a new shell, and whatever it starts ends with it, so start a server and use it " +
    "in one command.",
  input: z.object({
    command: z.string().min(1),
    timeout: z.number().positive().max(7200).optional().describe(`In seconds. Default: ${DEFAULT_SECONDS}`),
  }),
  readOnly: false,
  async run({ command, timeout = DEFAULT_SECONDS }, turn) {
    const tail = new Tail(MAX_BYTES);
    const onOutput = (text: string) => {
      tail.add(text);
      turn.alive();
    };
    const trouble = await withDeadline({ limitMs: timeout * 1000, parent: turn.signal }, async (signal) => {
      // One pipe keeps the two streams in order. CI is set as it is for the checks.
      const spec = { command: ["bash", "-c", `exec 2>&1; ${command}`], env: { CI: "true" }, signal, onOutput };
      const exit = await runChild(turn.site, spec);
      if (turn.signal.aborted) return "was ended because the turn was cut, so its effect is unknown";
      if (signal.aborted) return `was ended at its timeout of ${timeout} s`;
      return exit.code === 0 ? null : describeExit(exit);
    });

    const lines = stripVTControlCharacters(tail.text).trimEnd().split("\n");
    const dropped = tail.truncated || lines.length > MAX_LINES ? "(Earlier output is left out.)\n" : "";
    const output = dropped + lines.slice(-MAX_LINES).join("\n");
    if (trouble) throw new Error(`${output && `${output}\n\n`}The command ${trouble}.`);
    return output || "(No output.)";
  },
});
