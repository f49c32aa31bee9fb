import { posix } from "node:path";
import picomatch from "picomatch";
import { Outline } from "../../git/outline.ts";
import { readFiles } from "../../git/repository.ts";
import type { CheckPlan } from "../../project/commands.ts";
import type { Project } from "../../project/project.ts";
import { programsIn, scriptsReached, wordsOf } from "./commands.ts";
import { isMixed, scriptsOf, withOriginalChecks } from "./manifests.ts";
import { isMakefile, isSetting, isTest } from "./paths.ts";

/** What a diff does to the tests and to whatever defines the checks. */
export interface Survey {
  /** The base has tests, or files that define its checks have changed. */
  hasTests: boolean;
  /** Changed files that the run of the original tests takes from the base. */
  restored: Set<string>;
  /** Those of them that define the checks. */
  definitions: Set<string>;
  /** The base's. */
  tests: string[];
  /** Manifests for that run, where they differ from the task's. */
  mixed: Map<string, string>;
  /** Nothing is among those but new tests. */
  onlyAdds: boolean;
  /** The base's tests that the checks name, by path or pattern. */
  named: string[];
}

/** Deeper in a script, a program is as likely the one under test, unless it has such a name. */
const TOOLING = /(^|[/_.-])(tests?|checks?|lint|verify|ci|run|scripts|tools|hack)([/_.-]|$)/;

export async function surveyTests(
  { repository, subdir }: Project,
  { base, head, paths, plan }: { base: string; head: string; paths: string[]; plan: CheckPlan },
): Promise<Survey> {
  const atBase = new Set((await Outline.read(repository, base)).files());
  const read = (commit: string, requested: string[]) => readFiles(repository, commit, requested);
  const traces = await Promise.all(
    [...plan.baseChecksByDirectory].map(async ([directory, checks]) => {
      const { code, programs } = await trace(checks, directory, atBase, (requested) => read(base, requested));
      const resolveWords = (text: string) => wordsOf(text).map((word) => posix.join(directory, word));
      return { code, programs, words: resolveWords(code), checkWords: resolveWords(checks.join(" ")) };
    }),
  );
  const code = traces.map(({ code }) => code).join("\n");
  const programs = new Set(traces.flatMap(({ programs }) => [...programs]));

  // A project may itself lie in a folder with a name such as `e2e`.
  const own = (path: string) => (subdir && path.startsWith(`${subdir}/`) ? path.slice(subdir.length + 1) : path);
  const tests = (path: string) => isTest(own(path));
  const defines = (path: string) => isSetting(own(path)) || programs.has(path) || (isMakefile(path) && usesMake(code));
  const words = traces.flatMap(({ words }) => words);
  // A check may name what the task is to write.
  const asked = new Set(traces.flatMap(({ checkWords }) => checkWords));
  const hasMakefile = [...atBase].some(isMakefile);
  const isAsked = (path: string) => !atBase.has(path) && (asked.has(path) || (isMakefile(path) && !hasMakefile));
  const restored = paths.filter((path) => (tests(path) || defines(path)) && !isAsked(path));

  const manifests = paths.filter((path) => isMixed(path) && !restored.includes(path));
  const [before, after] = await Promise.all([read(base, manifests), read(head, manifests)]);
  const locked = [...atBase, ...paths].some((path) => /(lock\.(json|yaml)|yarn\.lock|shrinkwrap\.json)$/.test(path));
  const mixed = new Map<string, string>();
  for (const [path, text] of after) {
    const around = { code, locked, settingsChanged: restored.some(defines) };
    const original = withOriginalChecks(path, before.get(path) ?? "", text, around);
    if (original !== null) mixed.set(path, original);
  }

  const baseTests = [...atBase].filter(tests);
  const isNamed = picomatch(words.filter((word) => tests(word) && word.length < 200));
  const onlyAdds = mixed.size === 0 && restored.every((path) => !atBase.has(path) && !defines(path));
  return {
    hasTests: baseTests.length > 0 || programs.size > 0 || !onlyAdds,
    restored: new Set(restored),
    definitions: new Set(
      restored.filter((path) => isSetting(own(path)) || (defines(path) && (!tests(path) || path.endsWith("sh")))),
    ),
    tests: baseTests,
    mixed,
    onlyAdds,
    named: [...new Set([...baseTests.filter((path) => isNamed(path)), ...programs])].filter(
      (path) => !isMakefile(path),
    ),
  };
}

const usesMake = (code: string) => /\b(g?make|just|task)\b/.test(code);

/** Follows the checks through the base's package scripts, Makefile and shell scripts. */
async function trace(
  checks: string[],
  subdir: string,
  atBase: Set<string>,
  read: (paths: string[]) => Promise<Map<string, string>>,
) {
  const place = (name: string) => posix.join(subdir, name);
  const existing = (names: string[]) =>
    names.flatMap((name) => ["", ".js"].map((end) => place(name + end))).filter((path) => atBase.has(path));
  const top = await read(existing(["package.json", "GNUmakefile", "makefile", "Makefile"]));
  const scripts = scriptsOf(top.get(place("package.json")));
  const makefiles = [...top].flatMap(([path, text]) => (isMakefile(path) ? text : []));
  const programs = new Set<string>();
  const shell = new Map<string, string>();

  for (let code = checks.join("\n"); ;) {
    const direct = [...checks, ...scriptsReached(code, scripts).flatMap((name) => String(scripts[name] ?? ""))].join(
      "\n",
    );
    const deeper = [...(usesMake(code) ? makefiles : []), ...shell.values()].join("\n");
    const found = existing([...programsIn(direct), ...programsIn(deeper).filter((name) => TOOLING.test(name))]);
    const fresh = found.filter((path) => !programs.has(path));
    for (const path of fresh) programs.add(path);
    for (const [path, text] of await read(fresh.filter((path) => /(\.(ba)?sh|(^|\/)[^./]+)$/.test(path))))
      shell.set(path, text);
    const all = `${direct}\n${deeper}`;
    if (all === code && fresh.length === 0) return { code, programs };
    code = all;
  }
}
