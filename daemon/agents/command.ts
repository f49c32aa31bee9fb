import { stripVTControlCharacters } from "node:util";
import { codeOf, messageOf } from "../../shared/errors.ts";
import { KB } from "../../shared/limits.ts";
import type { CommandConfig } from "../config/user.ts";
import { describeExit, runChild } from "../process/child.ts";
import { Tail } from "../process/tail.ts";
import type { Agent, TurnContext, TurnResult } from "./agent.ts";

/** Any program as an agent: the prompt on stdin, its message on stdout, and exit 0 for a completed turn. */
export function createCommandAgent({ command }: CommandConfig, env: Record<string, string>): Agent {
  return { threadFormat: null, runTurn: (turn) => runCommand(command, env, turn) };
}

async function runCommand(command: string[], env: Record<string, string>, turn: TurnContext): Promise<TurnResult> {
  const request = await turn.request(false);
  await turn.thread.markSent(request.carries);
  const output = { stdout: new Tail(64 * KB), stderr: new Tail(4 * KB) };

  const exit = await runChild(turn.site, {
    command,
    env,
    stdin: `${turn.instructions}\n\n${request.text}\n`,
    signal: turn.signal,
    onOutput(text, stream) {
      output[stream].add(text);
      turn.emit({ type: "output", text, stream });
    },
  }).catch((error) => {
    const cause = codeOf(error) === "ENOENT" ? "it is not on the daemon's PATH" : (codeOf(error) ?? messageOf(error));
    throw new Error(`The agent's program, ${command[0]}, cannot start: ${cause}`);
  });

  const message = stripVTControlCharacters(output.stdout.text).trim();
  if (exit.code === 0) return { outcome: "completed", message };
  const complaint = lastComplaint(stripVTControlCharacters(output.stderr.text));
  const detail = `The agent's program ${describeExit(exit)}${complaint ? `: ${complaint}` : ""}`;
  return { outcome: "cut", cause: "error", detail, message };
}

/** The last line that names an error, else the last that is not part of a stack trace. */
export function lastComplaint(stderr: string): string | undefined {
  const lines = stderr.split("\n").filter((line) => /^\S/.test(line));
  return (lines.findLast((line) => /error|fatal|fail/i.test(line)) ?? lines.at(-1))?.slice(0, 300);
}
