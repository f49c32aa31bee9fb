import type { CommanderError } from "commander";
import { messageOf, Refusal, type RefusalCode } from "../../shared/errors.ts";
import { paragraph } from "./terminal/flow.ts";
import { printJson, stderr } from "./terminal/screen.ts";
import { bold, red } from "./terminal/text.ts";
import { nextStep } from "./views/phrases.ts";

const EXIT_CODES: Partial<Record<RefusalCode, number>> = { usage: 2, "no-daemon": 3 };

/** Says why a verb failed, and sets the exit code. */
export function reportFailure(error: unknown, json: boolean): void {
  const { code, message, next } = asRefusal(error);
  process.exitCode = EXIT_CODES[code] ?? 1;
  if (json) printJson({ error: { code, message, next } });
  else stderr.write(paragraph([bold(red("Error:")), " ", message], stderr.width), nextStep(next, stderr.width));
}

export function asRefusal(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  const syscall = error instanceof Error && "syscall" in error && error.syscall;
  if (syscall === "uv_cwd") return new Refusal("invalid", "The current folder is gone.", "Change to one that exists.");
  const next = syscall
    ? "Check the path, its permissions and the free space, then try again."
    : "This is a fault in xonectl. Please report it, with the command that you ran.";
  return new Refusal("internal", messageOf(error), next);
}

/** Commander's complaint about `command`, as a sentence with a next step. */
export function usageError({ code, message }: CommanderError, command: string): Refusal {
  const refusal = (cause: string, next = `${command} --help`) => new Refusal("usage", cause, next);
  // With this code commander means to print the help in place of a cause.
  if (code === "commander.help") return refusal("The verb is missing or unknown.");
  if (/^error: unknown option '[^']*\s/.test(message)) {
    return refusal("A text that starts with a dash was taken for an option.", "Put -- before the text.");
  }
  const cause = message
    .replace(/^error: (.)/, (_, first: string) => first.toUpperCase())
    .replace(/^Command-argument value ('.*') is invalid for argument '(\w+)'/s, "The $2 cannot be $1")
    .replace(/^Option '(?:-\w, )?(--[\w-]+)[^']*' argument ('.*') is invalid/s, "$1 cannot be $2")
    .replace("Allowed choices are", "Choose one of")
    .replace("Unknown command", "Unknown verb")
    .replace(/\n\((.*)\)$/, ". $1")
    .replace(/[^.?]$/, "$&.");
  const takesText = code === "commander.excessArguments" && /(add|edit|feedback|schedule)$/.test(command);
  return refusal(cause, takesText ? "Put quotes around a text that has spaces." : undefined);
}
