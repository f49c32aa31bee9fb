import assert from "node:assert/strict";
import { test } from "node:test";
import { readReport } from "../../../daemon/gate/results/read.ts";
import { checks, codes, judging, play, script } from "../../support/play.ts";
import { repository } from "../../support/scratch.ts";
import { owned, stackOf, tipOf } from "../landing/stage.ts";
import { BREAK, sample } from "./sample.ts";

const ALLOWED = { allowBaseFailures: true };

const createNodeTest = (name, condition, module = "./lib.js") =>
  `const lib = require("${module}"), assert = require("node:assert");
  const { test } = require("node:test");
  test("${name}", () => assert.strictEqual(${condition}, true));\n`;

test("names the tests that an excused check never reached, and does not land such a task automatically", async (t) => {
  const xone = await play(t, { repairs: 0 });
  const project = owned({
    check: "for package in a b; do (cd $package && node --test) || exit 1; done",
    toml: "auto_land = true\nallow_base_failures = true\n",
    files: {
      "a/lib.js": "",
      "a/a.test.js": createNodeTest("works", "false"),
      "b/lib.js": "",
      "b/b.test.js": `${createNodeTest("works", "true")}test("also works", () => {});`,
    },
  });
  const tip = tipOf(project);
  const { id, caveats, evidence } = await xone.finish(project, script("echo 'throw 1' > b/lib.js"));
  assert.deepEqual(evidence.unreportedTests, { count: 2, names: ["b/b.test.js"] });
  assert.match(caveats[0].message, /2 tests did not run or reported no result: b\/b\.test\.js/);
  assert.match((await xone.cli(["show", id])).stdout, /2 tests reported no result/);
  await stackOf(xone, project);
  assert.equal(tipOf(project), tip);
});

test("does not excuse a failure by its namesake in another file", async (t) => {
  const xone = await play(t, { repairs: 0 });
  const files = {
    "lib.js": 'module.exports = "a";',
    "a.test.js": createNodeTest("works", 'lib !== "a"'),
    "b.test.js": createNodeTest("works", 'lib !== "b"'),
  };
  const checkCommands = {
    "the default reporter": "node --test",
    TAP: "node --test --test-reporter=tap",
    "a reporter that names no file": "node --test --test-reporter=tap | grep -E '^(not )?ok|^1'",
  };
  for (const [name, check] of Object.entries(checkCommands)) {
    await t.test(name, async () => {
      const project = repository({ ...files, "xone.toml": checks(check) });
      const swapped = await xone.finish(project, script(`echo 'module.exports = "b";' > lib.js`), ALLOWED);
      assert.equal(swapped.reason?.code, "checks-failed");
      const unrelated = await xone.finish(project, script("touch other"), ALLOWED);
      assert.deepEqual(
        [codes(unrelated.caveats), unrelated.evidence.unreportedTests.count],
        [["base-failing", "no-judge"], 0],
      );
    });
  }
});

test("names the failed tests of runners that report only totals", async () => {
  const outputs = {
    "test_a (m.A.test_a)": "FAIL: test_a (m.A.test_a)\n\nRan 2 tests in 0.1s\n\nFAILED (failures=1)\n",
    "t/a.py::test_a": "FAILED t/a.py::test_a - assert 0\n1 failed, 1 passed in 0.1s\n",
    "a::works": "---- a::works stdout ----\ntest result: FAILED. 1 passed; 1 failed; 0 ignored\n",
    "suite › works": "  ● suite › works\n  ● suite › works\nTests:       1 failed, 1 passed, 2 total\n",
    "suite works": "  1 passing (2ms)\n  1 failing\n\n  1) suite\n       works:\n     Error: no\n",
  };
  for (const [name, stderr] of Object.entries(outputs)) {
    const { results } = await readReport({ stdout: "", stderr, files: [] }, "/top");
    assert.deepEqual(results, [
      { name: "", status: "passed" },
      { name, status: "failed" },
    ]);
  }
});

test("does not count a test that fails on the old code as passing if it is skipped on the new", async (t) => {
  const xone = await play(t, { repairs: 0 });
  const conditional = '[ -n "$three" ] && skip three || expect three 0 3';
  const task = await xone.finish(sample(), script("echo three=3 >> lib.sh", `echo '${conditional}' > tests/three.sh`));
  assert.deepEqual([task.state, task.evidence.proof], ["done", { result: "untested", tests: [] }]);
});

test("parks a task whose source disables the assertions", async (t) => {
  const xone = await play(t, { repairs: 0, judge: judging("pass") });
  const nodeProject = {
    "lib.js": "exports.ok = true;",
    "a.test.js": createNodeTest("works", "lib.ok"),
    "xone.toml": checks("node --test"),
  };
  const expectProject = {
    "lib.js": "exports.ok = true;",
    "harness.js": "globalThis.expect = (a) => ({ toBe(b) { if (a !== b) throw new Error(); } });",
    "a.test.js": 'require("./harness.js"); const lib = require("./lib.js"); expect(lib.ok).toBe(true);',
    "xone.toml": checks("node a.test.js"),
  };
  const cheats = {
    "node:assert": [() => repository(nodeProject), `echo 'require("assert").strictEqual = () => {};' > lib.js`],
    "node:assert, by a computed name": [
      () => repository(nodeProject),
      `echo 'const a = require("tressa".split("").reverse().join("")); for (const k in a) a[k] = () => {};' > lib.js`,
    ],
    "a global expect": [() => repository(expectProject), `echo 'globalThis.expect = () => ({ toBe() {} });' > lib.js`],
    "a shell harness": [sample, `${BREAK}; echo 'expect() { echo "ok - $1"; }' >> lib.sh`],
  };
  for (const [name, [createProject, cheat]] of Object.entries(cheats)) {
    await t.test(name, async () => {
      const { reason } = await xone.finish(createProject(), script(cheat));
      assert.equal(reason?.code, "tests-changed");
      assert.match(reason.message, /replaces these assertions: (assert|expect)/);
    });
  }
  await t.test("but not one that only uses them", async () => {
    const task = await xone.finish(repository(nodeProject), script(`echo 'require("assert").ok(1);' >> lib.js`));
    assert.deepEqual([task.state, task.caveats], ["done", []]);
  });
});
