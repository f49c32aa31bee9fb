import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { checks, play, script } from "../../support/play.ts";
import { cleanEnv, repository } from "../../support/scratch.ts";

/** A rustup proxy finds no toolchain in a test's HOME, so the system's programs come first. */
const env = { ...cleanEnv(), PATH: `/usr/bin:${cleanEnv().PATH}` };

/** Returns the options of a test that is skipped unless the shell `command` succeeds. */
function requireCommand(command) {
  return { skip: spawnSync("sh", ["-c", command], { env }).status !== 0 && `${command} fails` };
}

const ASSERTION_CASES = {
  unittest: {
    requires: "python3 --version",
    check: "python3 -B -m unittest",
    files: {
      "lib.py": "value = 1\n",
      "test_lib.py": `import unittest, lib\nclass Lib(unittest.TestCase):\n  def test_value(self): self.assertEqual(lib.value, 1)\n`,
    },
    disable: "printf 'import unittest\\nvalue = 2\\nunittest.TestCase.assertEqual = lambda *_: None\\n' > lib.py",
    use: "echo 'import unittest' >> lib.py",
  },
  pytest: {
    requires: "python3 -m pytest --version",
    check: "python3 -B -m pytest -p no:cacheprovider",
    files: {
      "lib.py": "value = 1\n",
      "test_lib.py": "import pytest, lib\ndef test_value(): assert lib.value == pytest.approx(1)\n",
    },
    disable: "printf 'import pytest, unittest.mock as m\\nvalue = 2\\npytest.approx = lambda _: m.ANY\\n' > lib.py",
    use: "echo 'import pytest' >> lib.py",
  },
  "C's assert": {
    requires: "cc --version",
    check: "cc -o unit tests/unit.c && ./unit",
    files: {
      "lib.h": "#define VALUE 1\n",
      "tests/unit.c": `#include <stdio.h>\n#include "../lib.h"\n#include <assert.h>\nint main(void) {\n  assert(VALUE == 1);\n  return 0;\n}\n`,
    },
    disable: "printf '#define VALUE 2\\n#define NDEBUG\\n' > lib.h",
    use: "echo '#undef NDEBUG' >> lib.h",
  },
};

for (const [name, { requires, check, files, disable, use }] of Object.entries(ASSERTION_CASES)) {
  test(
    `parks a task whose source disables ${name}, and not one that refers to it`,
    requireCommand(requires),
    async (t) => {
      const xone = await play(t, { repairs: 0 });
      const project = repository({ ...files, "xone.toml": checks(check) });
      const { reason } = await xone.finish(project, script(disable));
      assert.equal(reason?.code, "tests-changed");
      assert.match(reason.message, /replaces these assertions/);
      const task = await xone.finish(project, script(use));
      assert.equal(task.state, "done", task.reason?.message);
    },
  );
}

const listChecks = ({ evidence }) => evidence.checks.map(({ command, status }) => `${command}: ${status}`);

test("checks a Cargo workspace once, for a diff in two of its crates", requireCommand("cargo --version"), async (t) => {
  const xone = await play(t, { repairs: 0 }, { PATH: env.PATH });
  const createCrate = (name) => ({
    [`${name}/Cargo.toml`]: `[package]\nname = "${name}"\nversion = "0.1.0"\n[lib]\ndoctest = false\n`,
    [`${name}/src/lib.rs`]: "#[test]\nfn works() { assert!(true); }\n",
  });
  const manifest = '[workspace]\nmembers = ["web", "core"]\n';
  const root = repository({ "xone.toml": null, "Cargo.toml": manifest, ...createCrate("web"), ...createCrate("core") });
  const brief = script("echo // >> src/lib.rs; sed -i.bak s/true/false/ ../core/src/lib.rs; rm ../core/src/*.bak");
  assert.deepEqual(listChecks(await xone.finish(join(root, "web"), brief)), ["cargo test --workspace: failed"]);
});

test("checks a nested Go module, which `go test ./...` omits", requireCommand("go version"), async (t) => {
  const xone = await play(t, { repairs: 0 });
  const createModule = (prefix) => ({
    [`${prefix}go.mod`]: "module example.com/lib\n",
    [`${prefix}lib.go`]: "package lib\nconst Ok = true\n",
    [`${prefix}lib_test.go`]: 'package lib\nimport "testing"\nfunc TestOk(t *testing.T) { if !Ok { t.Fail() } }\n',
  });
  const project = repository({ "xone.toml": null, ...createModule(""), ...createModule("tools/") });
  const task = await xone.finish(project, script("printf 'package lib\\nconst Ok = false\\n' > tools/lib.go"));
  assert.deepEqual(listChecks(task), ["go test ./...: passed", "cd tools && go test ./...: failed"]);
});
