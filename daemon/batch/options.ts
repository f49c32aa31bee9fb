import { homedir } from "node:os";
import { isAbsolute, resolve } from "node:path";
import type { Wish } from "../queue/intake.ts";
import { Mistake } from "./mistake.ts";
import type { Line } from "./outline.ts";

/** As the params of `task.add`, but `after` may be a title. */
export type Options = Partial<Omit<Wish, "brief" | "title" | "after">> & { after?: string };

export interface Reading {
  options: Options;
  /** Where each was set. */
  lines: Partial<Record<keyof Wish, number>>;
  /** The lines that set none. */
  rest: Line[];
}

const KEYS = [
  ...["project", "onto", "after", "at", "agent", "judge", "check", "attach"],
  ...["noCheck", "allowTestChanges", "allowBaseFailures"],
] as (keyof Options)[];

/** `key: value`, perhaps as a list item, and perhaps with the key in bold. */
const OPTION = /^\s*(?:[-*+]\s+)?([*_`]{0,2})([a-z][a-z_ -]{0,24}?)(?:\1\s?[:：]|\s?[:：]\1)(.*)$/is;
const SWITCH: Record<string, boolean> = { yes: true, true: true, on: true, no: false, false: false, off: false };

function split({ text, isProse }: Line) {
  const [, , name = "", rest = ""] = (isProse && OPTION.exec(text)) || [];
  const word = name.replace(/[_ -]/g, "").toLowerCase();
  const value = unwrapped(rest.trim());
  // With nothing after it, "After:" or "Check:" introduces prose.
  return { name, word, value, key: value.trim() ? KEYS.find((key) => key.toLowerCase() === word) : undefined };
}

export const isOption = (line: Line) => split(line).key !== undefined;

/** Without the backticks or quotes around it, unless they are a command's own, as in `"a" && "b"`. */
const unwrapped = (value: string) =>
  /^(?:`([^`]+)`|"([^"]+)"|'([^']+)'|“([^”]+)”)$/.exec(value)?.slice(1).join("") ?? value;

/** Takes the option lines out of a text. Its paths start at `folder`, if it has one. */
export function readOptions(text: Line[], folder: string | null): Reading {
  const { options, lines, rest }: Reading = { options: {}, lines: {}, rest: [] };
  for (const line of text) {
    const { name, key, value } = split(line);
    if (!key) {
      rest.push(line);
      continue;
    }
    const mistake = (cause: string, next: string) => new Mistake(line.number, cause, next);
    if (lines[key] && key !== "check" && key !== "attach") {
      throw mistake(`"${name}" was already set on line ${lines[key]}.`, "Keep one of the two.");
    }
    const path = () => {
      const expanded = value.replace(/^~(?=\/|$)/, homedir);
      if (isAbsolute(expanded) || folder !== null) return resolve(folder ?? "/", expanded);
      throw mistake(`The path "${value}" has no folder to start from.`, "Write one that starts with / or ~/");
    };

    if (key === "check" && value.toLowerCase() === "none") [options.noCheck, lines.noCheck] = [true, line.number];
    else if (key === "check") options.check = [...(options.check ?? []), value];
    else if (key === "attach") options.attach = [...(options.attach ?? []), path()];
    else if (key === "project") options.project = path();
    else if (key === "noCheck" || key === "allowTestChanges" || key === "allowBaseFailures") {
      if (!Object.hasOwn(SWITCH, value.toLowerCase()))
        throw mistake(`"${name}" cannot be "${value}".`, "Write yes or no.");
      options[key] = SWITCH[value.toLowerCase()];
    } else options[key] = value;
    lines[key] ??= line.number;
  }
  return { options, lines, rest };
}

/** A task's own checks, or its going without, replace both of those in the defaults. */
export function overDefaults({ check, noCheck, ...defaults }: Options, own: Options): Options {
  const hasOwnChecks = own.check !== undefined || own.noCheck !== undefined;
  const attach = [...(defaults.attach ?? []), ...(own.attach ?? [])];
  return { ...defaults, ...(hasOwnChecks ? {} : { check, noCheck }), ...own, attach };
}

const withOneLess = (word: string) => [word, ...[...word].map((_, at) => word.slice(0, at) + word.slice(at + 1))];

/** A warning for a line that is one slip of the finger away from an option. */
export function doubtAbout(line: Line): string[] {
  const { name, word, key, value } = split(line);
  if (key || word.length < 4 || value === "") return [];
  const slips = new Set(withOneLess(word));
  const meant = KEYS.find((key) => withOneLess(key.toLowerCase()).some((slip) => slips.has(slip)));
  return meant
    ? [`Line ${line.number}: "${name}:" is no option, so it is read as text. Did you mean "${meant}:"?`]
    : [];
}
