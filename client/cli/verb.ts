import { Command } from "commander";
import type { Task } from "../../shared/task.ts";
import { printJson, stdout } from "./terminal/screen.ts";
import type { Text } from "./terminal/text.ts";
import { standing } from "./views/standing.ts";

/** The option that every verb has. `program.ts` adds it. */
export interface Output {
  json?: boolean;
}

interface Help {
  /** One line, for the list of verbs. */
  summary: string;
  details?: string;
  examples: string[];
}

export function verb(name: string, { summary, details, examples }: Help): Command {
  return new Command(name)
    .summary(summary)
    .description(details ? `${summary}. ${details}` : `${summary}.`)
    .addHelpText("after", `\nExamples:\n${examples.map((example) => `  ${example}`).join("\n")}`);
}

/** Prints a verb's result: as it is for a program, through `view` for a person. */
export function answer<Value>({ json }: Output, value: Value, view: (value: Value, width: number) => Text): void {
  if (json) printJson(value);
  else stdout.write(view(value, stdout.width));
}

/** Answers with where a task now stands, and then `more`. */
export function answerWithTask(output: Output, task: Task, more: Text = null): void {
  answer(output, task, (_, width) => [standing(task, width), more]);
}
