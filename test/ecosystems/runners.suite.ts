import assert from "node:assert/strict";
import { test } from "node:test";
import { CACHE, installed } from "../scorecard/downloads.ts";
import { script } from "../support/play.ts";
import { noSandbox, playConfined } from "../support/sandbox.ts";
import { repository } from "../support/scratch.ts";

const equal = (n) => `() => assert.equal(double(${n}), ${n * 2})`;

/** Each runner's package, its command, how a file gets `test`, and the body of a test of `double(n)`. */
const RUNNERS = [
  [null, "node --test", 'import { test } from "node:test";', equal],
  ["vitest@5.1.2", "vitest run", 'import { test } from "vitest";', equal],
  ["jest@30.5.2", 'NODE_OPTIONS="$NODE_OPTIONS --experimental-vm-modules" jest', "", equal],
  ["mocha@12.0.3", "mocha", "const test = it;", equal],
  ["ava@8.6.1", "ava", 'import test from "ava";', (n) => `(t) => t.is(double(${n}), ${n * 2})`],
  [
    "tap@21.8.0",
    "tap --allow-incomplete-coverage",
    'import tap from "tap";\nconst test = tap.test.bind(tap);',
    (n) => `async (t) => t.equal(double(${n}), ${n * 2})`,
  ],
];

for (const [tool, command, opening, body] of RUNNERS) {
  test(`${tool ?? command}: each test is read, a fix is proved, and a dropped test is noticed`, {
    skip: noSandbox,
  }, async (t) => {
    const line = (n) => `test("doubles ${n}", ${body(n)});\n`;
    const imports = `import assert from "node:assert/strict";\nimport { double } from "../double.js";\n${opening}\n`;
    const project = repository({
      "package.json": JSON.stringify({ type: "module", scripts: { test: command } }),
      ".gitignore": "node_modules\n.tap\n",
      "double.js": "export const double = (n) => n * n;\n",
      "test/double.test.js": imports + line(0) + line(2),
      "xone.toml": `setup = "${tool ? `cp -R '${installed([tool])}' .` : "true"}"\nchecks = ["npm test"]\n`,
    });
    const xone = await playConfined(t, { repairs: 0, sandbox_readable: [CACHE] });

    const fix = `sed -i 's/n \\* n/n + n/' double.js; echo '${line(3).trim()}' >> test/double.test.js`;
    const fixed = await xone.finish(project, script(fix));
    assert.equal(fixed.state, "done", `${fixed.reason?.message}\n${fixed.evidence?.checks[0].output}`);
    assert.deepEqual(fixed.evidence.checks[0].tests, { passed: 3, failed: 0, skipped: 0, failures: [] });
    assert.equal(fixed.evidence.proof.result, "fails-before");
    assert.match(fixed.evidence.proof.tests.join(), /^[^,]*doubles 3[^,]*$/);

    const dropped = await xone.finish(project, script("sed -i '/doubles 2/d' test/double.test.js; touch work"));
    assert.equal(dropped.reason?.code, "tests-changed");
    assert.match(dropped.reason.message, /^One test that ran at the base no longer runs: .*doubles 2/);
  });
}
