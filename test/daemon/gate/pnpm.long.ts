import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { play, script } from "../../support/play.ts";
import { cleanEnv, repository } from "../../support/scratch.ts";

const skip = spawnSync("pnpm", ["--version"], { env: cleanEnv() }).status !== 0 && "pnpm is not on PATH";

/** Creates a pnpm workspace in which `web` depends on `lib`. The test of each package expects its module to export true. */
function createMonorepo({ isLibPassing }) {
  const createPackage = (name, source, dependencies) => ({
    [`packages/${name}/package.json`]: JSON.stringify({ name, scripts: { test: "node --test" }, dependencies }),
    [`packages/${name}/index.js`]: source,
    [`packages/${name}/${name}.test.js`]: `const { test } = require("node:test");
      test("${name} works", ({ assert }) => assert.equal(require("./index.js"), true));`,
  });
  return repository({
    "xone.toml": null,
    ".gitignore": "node_modules\n",
    "package.json": JSON.stringify({ private: true, scripts: { test: "pnpm -r test" } }),
    "pnpm-workspace.yaml": "packages:\n  - packages/* # all of them\n",
    ...createPackage("lib", `module.exports = ${isLibPassing};`),
    ...createPackage("web", 'module.exports = require("lib") !== null;', { lib: "workspace:*" }),
  });
}

test("checks the members of a pnpm workspace that depend on a changed one", { skip }, async (t) => {
  const xone = await play(t, { repairs: 0 });
  const lib = join(createMonorepo({ isLibPassing: true }), "packages/lib");
  const { state, reason, evidence } = await xone.finish(lib, script("echo // >> index.js"));
  assert.equal(state, "done", reason?.message);
  assert.deepEqual(
    evidence.checks.map(({ command, tests }) => [command, tests.passed]),
    [
      ["pnpm test", 1],
      ["cd ../web && pnpm test", 1],
    ],
  );
});

test("names the tests that `pnpm -r test` does not reach after a failing package", { skip }, async (t) => {
  const xone = await play(t, { repairs: 0 });
  const project = createMonorepo({ isLibPassing: false });
  const task = await xone.finish(project, script("echo 'throw 1' > packages/web/index.js"), {
    allowBaseFailures: true,
  });
  assert.deepEqual(task.evidence.unreportedTests, { count: 1, names: ["packages/web/web.test.js"] });
});
