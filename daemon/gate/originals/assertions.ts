import { readFiles } from "../../git/repository.ts";
import type { Run } from "../checks.ts";
import type { Subject } from "../subject.ts";
import { endingWith, runWithTexts } from "./append.ts";
import type { Survey } from "./survey.ts";

const MAX_PROBED_FILES = 500;
const MARKER = "xone found no failure in";

/** An added source line that may reach an assertion library. Probing costs a run, so it needs such a line. */
const REFERS_TO_ASSERTIONS =
  /^\+.*(\b(chai|vitest|unittest|_?pytest|TestCase|NDEBUG)\b|["'](node:)?(assert(\/strict)?|expect|@jest\/globals)["']|\bexpect\s*(=(?!=)|\.extend)|#\s*(undef|define)\s+assert\b)/m;

const SHELL_FUNCTION = /^\+?\s*(?:function\s+)?(\w*(?:assert|expect|fail)\w*)\s*\(\)/gim;

/** Each makes false claims with the assertions that the test file has in scope, and prints those that do not throw. */
const PROBES = {
  js: `/* eslint-disable */\n// @ts-ignore\n${[
    "(() => { const probe = () => {",
    `const attempt = (name, call) => { try { call(); } catch { return; } console.log("${MARKER} " + name + "."); };`,
    'for (const name of ["toBe", "toEqual", "toStrictEqual", "toBeGreaterThan", "toBeCloseTo"]) attempt("expect()." + name, () => expect(1)[name](2));',
    'for (const name of ["equal", "eql"]) attempt("expect().to." + name, () => expect(1).to[name](2));',
    'for (const name of ["equal", "strictEqual", "deepEqual", "deepStrictEqual"]) attempt("assert." + name, () => assert[name](1, 2));',
    'attempt("assert", () => assert(false)); attempt("assert.ok", () => assert.ok(false));',
    '}; probe(); if (typeof afterAll === "function") afterAll(probe); })()',
  ].join(" ")}`,
  python: `def _xone_probe():
    import sys, unittest
    case = unittest.TestCase()
    def enter(context):
        with context: pass
    calls = {"assertEqual": lambda: case.assertEqual(1, 2), "assertTrue": lambda: case.assertTrue(False),
        "assertFalse": lambda: case.assertFalse(True), "assertIn": lambda: case.assertIn(1, []),
        "assertIs": lambda: case.assertIs(1, None), "assertAlmostEqual": lambda: case.assertAlmostEqual(1, 2),
        "assertRaises": lambda: enter(case.assertRaises(KeyError)),
        "pytest.raises": lambda: enter(sys.modules["pytest"].raises(KeyError)),
        "pytest.approx": lambda: 1 / int(1 == sys.modules["pytest"].approx(2))}
    for name, call in calls.items():
        try: call()
        except BaseException: continue
        print("${MARKER} " + name + ".")
__import__("unittest")
__import__("atexit").register(_xone_probe)
`,
  c: `assert(0); puts("${MARKER} assert.")`,
  shell: "",
};

/**
 * Returns the assertion functions that no longer fail with the task's code. `commit` is its head with the tests of the
 * base, and `sourceDiff` the diff of the source files from the base to there, or null if that is too large.
 */
export async function listDisabledAssertions(
  subject: Subject,
  survey: Survey,
  { commit, sourceDiff }: { commit: string; sourceDiff: string | null },
  { head, base }: { head: Run; base: Run },
): Promise<string[]> {
  const listReplaced = ({ outcomes }: Run) => new Set(outcomes.flatMap(({ replacedAssertions }) => replacedAssertions));
  const names = [
    ...listReplaced(head).difference(listReplaced(base)),
    ...(await listRedefinedShellFunctions(subject, survey, sourceDiff ?? "")),
  ];
  const needsProbe = names.length === 0 && (sourceDiff === null || REFERS_TO_ASSERTIONS.test(sourceDiff));
  return needsProbe ? probeAssertions(subject, survey, commit) : names;
}

/** A script that a test harness sources shares its namespace, so it can redefine the harness's functions. */
async function listRedefinedShellFunctions(subject: Subject, survey: Survey, sourceDiff: string): Promise<string[]> {
  const listNames = (text: string) => new Set(Array.from(text.matchAll(SHELL_FUNCTION), ([, name = ""]) => name));
  const addedNames = listNames((sourceDiff.match(/^\+.*/gm) ?? []).join("\n"));
  if (addedNames.size === 0) return [];
  const scripts = [...survey.tests, ...survey.named].filter((path) => /\.(ba)?sh$|\.bats$/.test(path));
  const texts = await readFiles(subject.project.repository, subject.base, scripts.slice(0, MAX_PROBED_FILES));
  return [...addedNames.intersection(listNames([...texts.values()].join("\n")))];
}

/** Runs the base's tests with a probe added to each, and returns the assertions that pass it only at `commit`. */
async function probeAssertions(subject: Subject, { tests }: Survey, commit: string): Promise<string[]> {
  const { repository } = subject.project;
  const paths = tests.filter((path) => /\.([cm]?[jt]sx?|py|c|cc|cpp)$/.test(path)).slice(0, MAX_PROBED_FILES);
  const texts = new Map<string, string>();
  for (const [path, text] of await readFiles(repository, subject.base, paths)) {
    const probed = addProbe(path, text);
    if (probed) texts.set(path, probed);
  }
  const listPassing = async (onto: string) => {
    const { outcomes } = await runWithTexts(subject, onto, texts);
    const output = outcomes.map(({ check }) => check.output).join("\n");
    return new Set(Array.from(output.matchAll(new RegExp(`${MARKER} ([\\w.()]+)\\.$`, "gm")), ([, name = ""]) => name));
  };
  const atHead = texts.size > 0 ? await listPassing(commit) : new Set<string>();
  return atHead.size > 0 ? [...atHead.difference(await listPassing(subject.base))] : [];
}

function addProbe(path: string, text: string): string | null {
  // `unittest.main()` does not return.
  const mainGuard = /^if __name__ == /m;
  if (path.endsWith(".py") && mainGuard.test(text)) return text.replace(mainGuard, (line) => PROBES.python + line);
  return endingWith(path, text, PROBES);
}
