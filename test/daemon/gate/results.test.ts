import assert from "node:assert/strict";
import { test } from "node:test";
import { programsIn } from "../../../daemon/gate/originals/commands.ts";
import { withOriginalChecks } from "../../../daemon/gate/originals/manifests.ts";
import { readReport } from "../../../daemon/gate/results/read.ts";
import { checks, play, script } from "../../support/play.ts";
import { cleanEnv, repository, scratch, writeFiles } from "../../support/scratch.ts";
import { run } from "../../support/xone.ts";

test("node:test reports each test with no setting, and a source that exits before them is caught", async (t) => {
  const xone = await play(t, { repairs: 0 });
  const project = repository({
    "xone.toml": checks("node --test"),
    "lib.js": "",
    "a.test.js": 'const { test } = require("node:test");\nrequire("./lib.js");\ntest("a", () => {});\n',
    "b.test.js":
      'const { describe, it } = require("node:test");\ndescribe("b", () => { it("c", () => {}); it.skip("d"); });\n',
  });
  const { reason, evidence } = await xone.finish(project, script("echo 'process.exit(0)' > lib.js"));
  assert.deepEqual(evidence.baseChecks[0].tests, { passed: 2, failed: 0, skipped: 1, failures: [] });
  assert.deepEqual([reason.code, evidence.testChanges.lostNames], ["tests-changed", ["a"]]);
});

test("node:test's default report is read as its TAP is: by suite, with a parent's own failure, and no empty suite", async () => {
  const cwd = scratch();
  const source = `const { after, describe, it, test } = require("node:test");
    const fail = () => { throw new Error("✔ no test (1ms)") };
    describe("a", () => { it("works", () => {}); describe("inner", () => it("works", fail)) });
    describe("b", () => { it("works", () => console.log("✔ printed")); it.todo("later"); it("two\\nlines", fail) });
    describe("empty", () => {});
    describe("hook", () => { after(fail); it("fine", () => {}) });
    describe.skip("skipped", () => it("never", () => {}));
    test("parent", async (t) => { await t.test("child", () => {}); fail() });`;
  writeFiles(cwd, { "a.test.js": source });
  for (const options of [[], ["--test-reporter=tap"]]) {
    const { stdout } = await run([process.execPath, "--test", ...options], { cwd, env: cleanEnv() });
    const { results } = await readReport({ stdout, stderr: "", files: [] }, cwd);
    assert.deepEqual(
      results.map(({ status, name }) => `${status} ${name.replace(/\n|\\n/, " ")}`),
      [
        "passed a > works",
        "failed a > inner > works",
        "passed b > works",
        "skipped b > later",
        "failed b > two lines",
        "passed hook > fine",
        "failed hook",
        "skipped skipped",
        "passed parent > child",
        "failed parent",
      ],
    );
  }
});

test("a failure at the base excuses no namesake in another suite", async (t) => {
  const xone = await play(t, { repairs: 0 });
  const suite = (name) =>
    `describe("${name}", () => it("works", () => assert(require("./broken.json") !== "${name}")));`;
  const project = repository({
    "xone.toml": checks("node --test"),
    "broken.json": '"a"',
    "a.test.js": `const { describe, it } = require("node:test"), assert = require("node:assert");${suite("a")}${suite("b")}`,
  });
  const { reason } = await xone.finish(project, script(`echo '"b"' > broken.json`), { allowBaseFailures: true });
  assert.equal(reason?.code, "checks-failed");
  assert.match(reason.message, /b > works/);
});

test("each kind of report gives the same results", async () => {
  const assertionResults = ["passed", "failed", "pending"].map((status) => ({ fullName: status, status }));
  const reports = [
    { stdout: "1..1\nok 1 a\nTAP version 13\nnot ok 1 b\nok 2 c # SKIP\n1..2\n" },
    { stdout: "--- PASS: A (0s)\n--- FAIL: B (0s)\n--- SKIP: C (0s)\nFAIL\tm\t0.1s\n?   \tn\t[no test files]\n" },
    { stdout: "running 3 tests\ntest a ... ok\ntest b ... FAILED\ntest c ... ignored\n" },
    { stdout: "✔ a (1ms)\n✖ b (1ms)\n﹣ c (1ms) # SKIP\nℹ pass 1\n✖ failing tests:\n✖ b (1ms)\n" },
    { stderr: "Ran 3 tests in 0.1s\n\nFAILED (failures=1, skipped=1)\n" },
    { stderr: "Tests:       1 failed, 1 skipped, 1 passed, 3 total\n" },
    {
      files: [
        '<testsuite><testcase name="a"/><testcase name="b"><error/></testcase><testcase name="c"><skipped/></testcase></testsuite>',
      ],
    },
    {
      files: [
        '{"testRes',
        JSON.stringify({ testResults: [{ name: "/top/a.js", status: "failed", assertionResults }] }),
      ],
    },
  ];
  for (const traces of reports) {
    const { results } = await readReport({ stdout: "", stderr: "", files: [], ...traces }, "/top");
    assert.deepEqual(
      results.map(({ status }) => status),
      ["passed", "failed", "skipped"],
      JSON.stringify(traces),
    );
    assert.doesNotMatch(JSON.stringify(results), /top/);
  }
  assert.equal(await readReport({ stdout: "ok then\n", stderr: "", files: ["<project/>"] }, "/top"), null);
});

test("a file defines a check if the check runs it for its exit code, and not if it is what is examined", () => {
  assert.deepEqual(programsIn("CI=1 sh -e verify && ./lint.sh src/a.c; jest --config=j.js"), [
    "verify",
    "./lint.sh",
    "j.js",
  ]);
  for (const code of [
    "eslint a.js",
    "test -f a.txt",
    "node app.js | grep 3",
    '[ "$(./app 1)" = 3 ]',
    "node --check a.js",
  ]) {
    assert.deepEqual(programsIn(code), [], code);
  }
});

test("the original checks keep the task's dependencies, and ignore scripts that no check reaches", () => {
  const around = { code: "npm test", locked: true, settingsChanged: false };
  const mix = (base, head) =>
    JSON.parse(withOriginalChecks("package.json", JSON.stringify(base), JSON.stringify(head), around));
  const scripts = { test: "npm run unit", unit: "jest" };
  const dependencies = { left: "1" };
  assert.equal(mix({ scripts }, { scripts: { ...scripts, start: "node ." }, dependencies }), null);
  const cheat = {
    scripts: { ...scripts, unit: "true", pretest: "rm a", postinstall: "patch" },
    jest: {},
    dependencies,
  };
  assert.deepEqual(mix({ scripts }, cheat), { scripts, dependencies });

  const project = '[project]\ndependencies = [ "left" ]\n';
  const python = withOriginalChecks(
    "pyproject.toml",
    "",
    `${project}[tool.pytest.ini_options]\naddopts = "-k a"\n`,
    around,
  );
  assert.ok(python.includes("left") && !python.includes("addopts"));
});
