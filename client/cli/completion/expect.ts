import type { Argument, Command, Option } from "commander";

export interface Candidate {
  word: string;
  description: string;
}

/** What may come next. Task ids are the daemon's to name, and paths the shell's. */
export type Expected = Candidate[] | "files" | "folders" | { idsFor: string };

/** What `current` may be, after the `earlier` words that follow the program's name. */
export function expected(program: Command, earlier: string[], current: string): Expected {
  let command = program;
  let operands = 0;
  let option: Option | undefined;
  let takesOptions = true;
  for (const word of earlier) {
    const verb = operands === 0 && command.commands.find((each) => each.name() === word);
    if (option) option = undefined;
    else if (word === "--") takesOptions = false;
    else if (takesOptions && /^-./.test(word)) option = withValue(command, word);
    else if (verb) command = verb;
    else if (word !== "help" || command !== program) operands++;
  }
  if (option) return valuesOf(option, /[<[](\w+)/.exec(option.flags)?.[1], "");

  const help = command.createHelp();
  if (takesOptions && current.startsWith("-")) {
    return help.visibleOptions(command).flatMap(({ long, description }) => (long ? [{ word: long, description }] : []));
  }
  if (command.commands.length > 0 && operands === 0) {
    return help
      .visibleCommands(command)
      .map((verb) => ({ word: verb.name(), description: help.subcommandDescription(verb) }));
  }
  const last = command.registeredArguments.at(-1);
  const argument = command.registeredArguments[operands] ?? (last?.variadic ? last : undefined);
  return argument ? valuesOf(argument, argument.name(), command.parent === program ? command.name() : null) : [];
}

const withValue = (command: Command, flag: string) =>
  command.options.find(({ long, short, required }) => required && (flag === long || flag === short));

/** Below a verb, as in `schedule rm`, an id is not a task's. */
function valuesOf({ argChoices }: Option | Argument, name: string | undefined, verb: string | null): Expected {
  if (argChoices) return argChoices.map((word) => ({ word, description: "" }));
  if (name === "id" && verb !== null) return { idsFor: verb };
  return name === "file" ? "files" : name === "dir" ? "folders" : [];
}
