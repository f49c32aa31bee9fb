import { stripVTControlCharacters } from "node:util";
import { messageOf } from "../../shared/errors.ts";
import type { EventBody } from "../../shared/events.ts";
import type { Check } from "../../shared/evidence.ts";
import { runChild } from "./child.ts";
import { withDeadline } from "./deadline.ts";
import type { Site } from "./site.ts";
import { Tail } from "./tail.ts";

export const OUTPUT_LENGTH = 8000;

/** What a shell exits with when it cannot find or cannot execute a command. */
const CANNOT_RUN = [126, 127];

/** Go's lines for tests that pass would push its failures out of what is kept. */
const ROUTINE = /^(=== (RUN|PAUSE|CONT) | *--- PASS: ).*\n/gm;

export interface ShellOptions {
  setup: boolean;
  limitMs: number;
  signal: AbortSignal;
  emit(event: EventBody): void;
  /** Added to the site's environment. */
  env?: Record<string, string>;
  onOutput?(text: string, stream: "stdout" | "stderr"): void;
  /** Has the last word on the result, before it is announced. */
  conclude?(check: Check): Promise<Check>;
}

/** Runs a check or `setup`, and reports what happened. Rejects only if `signal` aborts. */
export async function runShell(site: Site, command: string, options: ShellOptions): Promise<Check> {
  const { setup, limitMs, emit } = options;
  const tail = new Tail(OUTPUT_LENGTH);
  const started = performance.now();
  emit({ type: "check-start", command, setup });

  const ending = await withDeadline({ limitMs, parent: options.signal }, async (signal) => {
    const onOutput = (text: string, stream: "stdout" | "stderr") => {
      tail.add(text.replace(ROUTINE, ""));
      options.onOutput?.(text, stream);
    };
    // CI keeps test runners out of their watch modes.
    const spec = {
      command: ["sh", "-c", command],
      env: { ...options.env, CI: "true" },
      installs: setup,
      signal,
      onOutput,
    };
    const { code } = await runChild(site, spec);
    if (signal.aborted) return { status: "timed-out", exitCode: null } as const;
    const status = code === 0 ? "passed" : CANNOT_RUN.includes(code ?? 0) ? "unrunnable" : "failed";
    return { status, exitCode: code } as const;
  }).catch((error) => {
    tail.add(messageOf(error));
    return { status: "unrunnable", exitCode: null } as const;
  });
  options.signal.throwIfAborted();

  const durationMs = Math.round(performance.now() - started);
  const ended = { command, ...ending, durationMs, output: stripVTControlCharacters(tail.text).trimEnd() };
  const check = (await options.conclude?.(ended)) ?? ended;
  emit({ type: "check", setup, ...check });
  return check;
}
