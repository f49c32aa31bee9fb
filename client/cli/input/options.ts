import { resolve } from "node:path";
import { Argument, type Command, InvalidArgumentError, Option } from "commander";
import type { Params } from "../../../shared/methods.ts";

/** A parser of whole numbers from `least` up. */
export const wholeNumber =
  (least: number, hint = `Give a whole number, ${least} or more.`) =>
  (text: string): number => {
    if (!/^\d{1,15}$/.test(text) || Number(text) < least) throw new InvalidArgumentError(hint);
    return Number(text);
  };

export const parseId = (text: string) => wholeNumber(1, "A task's id is a number, such as 7.")(text.replace(/^#/, ""));

/** The daemon has another working folder. */
const parsePath = (text: string) => resolve(text);

/** Collects the values of an option that may be given more than once. */
export const each =
  <Value>(parse: (text: string) => Value) =>
  (text: string, earlier: Value[] = []) => [...earlier, parse(text)];

export const idArgument = () => new Argument("<id>", "The task's id").argParser(parseId);

export const projectOption = (help: string) => new Option("-p, --project <dir>", help).argParser(parsePath);

export const ontoOption = () => new Option("--onto <branch>", "Start from this branch");

export const attachOption = () =>
  new Option("--attach <file>", "Give the agent a file or image (repeatable)").argParser(each(parsePath));

export const editorOption = () => new Option("-e, --editor", "Write or finish the text in $VISUAL or $EDITOR");

export const afterOption = () => new Option("--after <seq>", "Start after this event").argParser(wholeNumber(0));

export const tailOption = (help: string) => new Option("-n, --tail <count>", help).argParser(wholeNumber(0));

export const fullOption = () => new Option("--full", "Fold nothing");

export const noPagerOption = () => new Option("--no-pager", "Print straight to the terminal");

export type Choices = Pick<Params<"task.add">, "title" | "agent" | "judge" | "check" | "noCheck" | "after" | "at"> &
  Waivers;

export type Waivers = Pick<Params<"task.add">, "allowTestChanges" | "allowBaseFailures">;

/** Left to itself, commander would fold --no-NAME into --NAME, and the later of the two would win silently. */
export function opposite(name: string, help: string): Option {
  const option = new Option(`--no-${name}`, help).conflicts(name);
  option.negate = false;
  return option;
}

/** What `add` chooses and `edit` changes. */
export function withChoices(command: Command): Command {
  return withLastingChoices(command)
    .option("--after <id>", "Start from this task's work, once it is done", parseId)
    .option("--at <time>", 'Start no sooner than "23:00", "tomorrow 7:30" or "in 2h"');
}

/** Those that make sense for each run of a schedule. */
export function withLastingChoices(command: Command): Command {
  const noCheck = opposite("check", "Run no checks; the task gets a caveat");
  command
    .option("-t, --title <text>", "A title in place of the brief's first line")
    .option("-a, --agent <name>", "The agent that does the work")
    .option("--judge <name>", 'The agent that judges it, or "none"')
    .option("--check <command>", "Run this instead of the project's checks (repeatable)", each(String))
    .addOption(noCheck);
  return withWaivers(command);
}

export function withWaivers(command: Command): Command {
  return command
    .option("--allow-test-changes", "Let it change what existing tests expect, with a caveat")
    .option("--allow-base-failures", "Do not count tests that already fail, with a caveat");
}
