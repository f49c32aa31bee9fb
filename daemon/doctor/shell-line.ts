const QUOTED = /'[^']*'|"(?:[^"\\]|\\.)*"|\\./gs;
const ASSIGNMENT = /^\w+=/;
const BUILT_IN =
  /^(cd|echo|printf|test|true|false|exit|exec|export|set|unset|umask|ulimit|trap|wait|read|command|type|time)$/;

/** After these, or in anything nested, only running the line could tell what it runs. */
const UNCERTAIN = /^\s*(\.|source|eval|if|for|while|until|case)\s|\bPATH=|[(){}`#]|<<|\|\|/;

/**
 * The programs that a line of shell is sure to look for on PATH. It errs towards too few: a program named by a path or
 * a variable, or one that is only a fallback, is left out.
 */
export function programsOf(line: string): string[] {
  const programs = new Set<string>();
  for (const command of line.replace(QUOTED, "$$").split(/&&|[;\n]|(?<!\|)\|(?!\|)/)) {
    const words = command.trim().split(/\s+/);
    const program = words.find((word) => !ASSIGNMENT.test(word)) ?? "";
    if (UNCERTAIN.test(command)) break;
    if (/^\w[\w.+-]*$/.test(program) && !BUILT_IN.test(program)) programs.add(program);
  }
  return [...programs];
}
