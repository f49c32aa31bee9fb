import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { parse, stringify } from "smol-toml";
import * as z from "zod";
import { scriptsReached } from "./commands.ts";

const Table = z.record(z.string(), z.unknown()).catch({});
type Table = z.infer<typeof Table>;

const PACKAGE_TOOLS = "jest mocha ava tap vitest nyc c8 eslintConfig eslintIgnore prettier standard xo config".split(
  " ",
);
const PYTHON_TOOLS = "pytest coverage tox ruff mypy pyright pylint black isort".split(" ");
const CFG_SECTION = /^\[(tool:pytest|flake8|mypy|coverage:|pycodestyle|pylint)/;

export interface Circumstances {
  /** All the shell code that the checks run. */
  code: string;
  /** A lockfile pins the dependencies, so they cannot be mixed. */
  locked: boolean;
  settingsChanged: boolean;
}

/** Holds both dependencies and settings of the checks. */
export const isMixed = (path: string) => /(^|\/)(package\.json|pyproject\.toml|setup\.cfg)$/.test(path);

/** The task's manifest, with what defines the checks as it was at the base; null if that is so already. */
export function withOriginalChecks(path: string, base: string, head: string, around: Circumstances): string | null {
  const name = posix.basename(path);
  try {
    return name === "package.json"
      ? mixPackage(base, head, around)
      : name === "setup.cfg"
        ? mixCfg(base, head)
        : mixPyproject(base, head);
  } catch {
    // What cannot be parsed cannot be mixed.
    return base || null;
  }
}

export function scriptsOf(text = ""): Table {
  try {
    return Table.parse(JSON.parse(text).scripts);
  } catch {
    return {};
  }
}

function restore(head: unknown, base: unknown, keys: string[]): Table {
  const [now, before] = [Table.parse(head), Table.parse(base)];
  const kept = Object.entries(now).filter(([key]) => !keys.includes(key) || key in before);
  return {
    ...Object.fromEntries(kept),
    ...Object.fromEntries(Object.entries(before).filter(([key]) => keys.includes(key))),
  };
}

function mixPackage(
  baseText: string,
  headText: string,
  { code, locked, settingsChanged }: Circumstances,
): string | null {
  if (baseText === "") return null;
  const [base, head] = [Table.parse(JSON.parse(baseText)), Table.parse(JSON.parse(headText))];
  const scripts = scriptsOf(baseText);
  // `npm init` writes a test script that only fails.
  const names = scriptsReached(code, scripts).filter((name) => !String(scripts[name]).includes("no test specified"));
  const mixed = restore(head, base, PACKAGE_TOOLS);
  if (names.length > 0) mixed.scripts = restore(head.scripts, scripts, names);

  if (!locked && base.devDependencies) {
    const [before, now] = [Table.parse(base.devDependencies), Table.parse(head.devDependencies)];
    // Old settings go with the old versions of their tools.
    const all = settingsChanged || !isDeepStrictEqual(mixed, head);
    const isReplaced = (name: string) => /^(file|link|npm):|\//.test(String(now[name]));
    mixed.devDependencies = restore(
      now,
      before,
      Object.keys(before).filter((name) => all || isReplaced(name)),
    );
  }
  const indent = /^[ \t]+/m.exec(headText)?.[0];
  return isDeepStrictEqual(mixed, head) ? null : `${JSON.stringify(mixed, null, indent)}\n`;
}

function mixPyproject(baseText: string, headText: string): string | null {
  const head = parse(headText);
  const tool = restore(head.tool, parse(baseText).tool, PYTHON_TOOLS);
  return isDeepStrictEqual(tool, Table.parse(head.tool)) ? null : stringify({ ...head, tool });
}

function mixCfg(base: string, head: string): string | null {
  const sections = (text: string, ofChecks: boolean) =>
    text
      .split(/^(?=\[)/m)
      .filter((section) => CFG_SECTION.test(section) === ofChecks)
      .map((section) => section.trim());
  if (isDeepStrictEqual(sections(base, true), sections(head, true))) return null;
  return `${[...sections(head, false), ...sections(base, true)].join("\n\n")}\n`;
}
