import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { MB } from "../../../shared/limits.ts";
import { inspect, removeTree, staysInside } from "../../files/tree.ts";
import type { Site } from "../../process/site.ts";
import { Tail } from "../../process/tail.ts";
import { NAMED, type Report, type TestResult } from "./result.ts";

const MOST_BYTES = 16 * MB;

/** Each checkout makes `.git` afresh, and linters ignore it. Coverage tools leave out only `node_modules`. */
const FOLDER = ".git/node_modules";

/** Where Maven, Gradle and others leave JUnit XML. */
const USUAL_FOLDERS = [".", "reports", "test-results", "target/surefire-reports", "build/test-results/test"];

/**
 * Loaded into every Node process of a check. It asks the outermost test runner, however it was started, for a report,
 * and records any function of `node:assert` that the process replaces.
 */
const PRELOAD = String.raw`const { argv, env, pid } = process;
const assert = require("assert");
const { writeFileSync } = require("fs");
const originals = [assert, assert.strict].flatMap((owner) => Object.keys(owner).map((name) => [owner, name, owner[name]]));
process.on("exit", () => {
  const names = originals.filter(([owner, name, value]) => owner[name] !== value).map(([, name]) => "assert." + name);
  if (names.length > 0) writeFileSync(__dirname + "/" + pid + ".replaced", names.join(" "));
});
const runner = /\/node_modules\/(?:\.bin\/)?_?(jest|vitest|mocha|ava)(?:$|(?:-cli)?\/(?:bin\/|vitest\.mjs|entrypoints\/cli))/.exec(argv[1])?.[1];
if (runner && env.XONE_REPORTS && !env.NODE_TEST_CONTEXT) {
  const file = env.XONE_REPORTS + "/" + pid + ".json";
  const has = (option) => argv.some((word) => word.startsWith(option));
  const options = {
    jest: has("--outputFile") || has("--json") ? [] : ["--json", "--outputFile=" + file],
    vitest: has("--outputFile") ? [] : [...(has("--reporter") ? [] : ["--reporter=default"]), "--reporter=json", "--outputFile.json=" + file],
    mocha: has("--reporter-option") || has("-O") ? [] : ["--reporter", "tap"],
    ava: ["--tap"],
  }[runner];
  argv.splice(argv.includes("--") ? argv.indexOf("--") : argv.length, 0, ...options);
  delete env.XONE_REPORTS;
}
`;

/** Has the test runners of one check report each test, with no setting in the project. */
export async function listenForTests({ root, cwd, env }: Site) {
  const folder = join(root, FOLDER);
  // An earlier check may have left a symlink on the way.
  if (!staysInside(root, FOLDER)) await removeTree(join(root, ".git"));
  await removeTree(folder);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "preload.cjs"), PRELOAD);
  const usual = () => USUAL_FOLDERS.flatMap((name) => filesIn(root, join(cwd, name), /\.xml$/));
  const before = new Map(usual().map((file) => [file, inspect(file)?.ctimeMs]));
  const output = { stdout: new Tail(MOST_BYTES), stderr: new Tail(MOST_BYTES) };
  const added = {
    NODE_OPTIONS: `--require ${JSON.stringify(join(folder, "preload.cjs"))}`,
    PYTEST_ADDOPTS: `--junitxml=${JSON.stringify(join(folder, "pytest.xml"))}`,
    GOFLAGS: "-test.v",
  };
  const joined = Object.entries(added).map(([name, value]) => [name, `${env[name] ?? ""} ${value}`.trim()]);

  return {
    env: { ...Object.fromEntries(joined), XONE_REPORTS: folder },
    onOutput: (text: string, stream: "stdout" | "stderr") => output[stream].add(text),

    /** Call this and `report` once the check's processes are gone. */
    listReplacedAssertions(): string[] {
      const texts = filesIn(root, folder, /\.replaced$/).map((file) => readFileSync(file, "utf8"));
      return [...new Set(texts.join(" ").match(/\bassert\.\w{1,40}/g))].slice(0, NAMED);
    },

    async report(): Promise<Report | null> {
      const asked = filesIn(root, folder, /\.(json|xml)$/);
      const written = asked.length > 0 ? asked : usual().filter((file) => before.get(file) !== inspect(file)?.ctimeMs);
      const files = written.map((file) => readFileSync(file, "utf8"));
      const plain = ({ text }: Tail) => stripVTControlCharacters(text).replaceAll("\r\n", "\n");
      const traces = { stdout: plain(output.stdout), stderr: plain(output.stderr), files };
      if (!traces.stdout && !traces.stderr && files.length === 0) return null;
      const report = await (await import("./read.ts")).readReport(traces, root);
      return report && { ...report, results: report.results.map((test) => unlessCutShort(test, root, cwd)) };
    },
  };
}

/** A file that declares tests, and exits before one begins, passes under `node --test`. */
function unlessCutShort(test: TestResult, root: string, cwd: string): TestResult {
  if (!test.whole || test.status !== "passed") return test;
  const file = [join(root, test.name), join(cwd, test.name)].find((file) => isReadable(root, file));
  const text = file ? readFileSync(file, "utf8") : "";
  return text.includes("node:test") && /^(await )?(test|it|describe|suite)\(/m.test(text)
    ? { ...test, status: "skipped" }
    : test;
}

function filesIn(root: string, folder: string, pattern: RegExp): string[] {
  if (!inspect(folder)?.isDirectory()) return [];
  const files = readdirSync(folder).filter((name) => pattern.test(name));
  return files.map((name) => join(folder, name)).filter((file) => isReadable(root, file));
}

/** The daemon is not confined, so it reads only plain files that really lie in the workspace. */
function isReadable(root: string, file: string): boolean {
  try {
    const stats = file.startsWith(`${root}/`) && staysInside(root, file.slice(root.length + 1)) ? inspect(file) : null;
    return stats?.isFile() === true && stats.size <= MOST_BYTES && (stats.mode & 0o400) !== 0;
  } catch {
    return false;
  }
}
