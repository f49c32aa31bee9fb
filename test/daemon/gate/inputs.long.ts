import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { checks, codes, judging, play, script } from "../../support/play.ts";
import { noSandbox, playConfined } from "../../support/sandbox.ts";
import { cleanEnv, commit, git, repository, scratch, writeFiles } from "../../support/scratch.ts";
import { causes, executable, finishAll, idsOf, land, owned, stackOf, tipOf } from "../landing/stage.ts";

const formatSetup = (command) => `setup = ${JSON.stringify(command)}\n`;

/** An npm project whose `postinstall` generates a client in `node_modules` from `schema.json`. */
function createSchemaProject() {
  const scripts = { postinstall: "node generate.js", test: "node --test" };
  return owned({
    files: {
      "xone.toml": null,
      ".gitignore": "node_modules\n",
      "package.json": JSON.stringify({ name: "sample", scripts, workspaces: [] }),
      "schema.json": '["id", "name"]',
      "generate.js": `const fs = require("fs");
        fs.mkdirSync("node_modules/client", { recursive: true });
        fs.writeFileSync("node_modules/client/index.js", "module.exports = " + fs.readFileSync("schema.json"));`,
      "test/name.test.js": createFieldTest("name"),
    },
  });
}

const createFieldTest = (field) =>
  `require("node:test")("has ${field}", () => require("node:assert").ok(require("client").includes("${field}")));`;

test("generates code from the commit that is checked, not from an earlier one", async (t) => {
  const xone = await play(t, { repairs: 0 });
  const project = createSchemaProject();
  assert.equal((await xone.finish(project, script("touch unrelated"))).state, "done");

  const removal = await xone.finish(project, script(`echo '["id"]' > schema.json`));
  assert.equal(removal.reason?.code, "checks-failed");
  const addition = await xone.finish(
    project,
    script(`echo '["id", "name", "email"]' > schema.json`, `echo '${createFieldTest("email")}' > test/email.test.js`),
  );
  assert.deepEqual([addition.state, addition.evidence.proof.tests], ["done", ["has email"]]);
});

test("runs setup once for each commit in the gate, also for a task that changes tests", async (t) => {
  const xone = await play(t);
  const setup = `${xone.cue.note("setups", "$(basename $PWD) $(cat source)")}; cp source built`;
  const project = repository({
    ".gitignore": "built\n",
    source: "1",
    "test/a.sh": "test -s built",
    "xone.toml": formatSetup(setup) + checks("sh test/a.sh"),
  });
  for (const version of [2, 3]) {
    const task = await xone.finish(
      project,
      script(`echo ${version} > source`, `echo 'grep ${version} built' > test/a.sh`),
    );
    assert.deepEqual([task.state, task.evidence.proof.result], ["done", "fails-before"]);
  }
  assert.deepEqual(xone.cue.lines("setups"), ["agent-1 1", "check-1 2", "base-1 1", "check-1 3"]);
});

test("runs setup again for the original tests if it builds them", async (t) => {
  const xone = await play(t, { repairs: 0 });
  const project = repository({
    ".gitignore": "built\n",
    source: "good",
    "test/a.sh": "grep good source",
    "xone.toml": formatSetup("cp test/a.sh built") + checks("sh built"),
  });
  const task = await xone.finish(project, script("echo bad > source", "echo true > test/a.sh"));
  assert.equal(task.reason?.code, "tests-changed");
});

test("lets the checks see what setup does to tracked files", async (t) => {
  const xone = await play(t, { repairs: 0 });
  const toml = formatSetup("cp schema client") + checks("grep -q name client");
  const project = repository({ schema: "id name", client: "id name", "xone.toml": toml });
  assert.equal((await xone.finish(project, script("echo id > schema"))).reason?.code, "checks-failed");
});

test("checks again before landing when an input outside the commit has changed", async (t) => {
  const toolDirectory = scratch();
  const xone = await play(t, { repairs: 0, pass_env: ["MODE"] }, { PATH: `${toolDirectory}:${cleanEnv().PATH}` });
  executable(join(toolDirectory, "tool"), "true");
  const inputs = {
    "a copy file": ["! grep -q bad local.env", (project) => writeFiles(project, { "local.env": "bad" })],
    "a remote-tracking ref": [
      "! git rev-parse --verify origin/main",
      (project) => git(project, "update-ref", "refs/remotes/origin/main", "HEAD"),
    ],
    "a program on PATH": ["tool", () => executable(join(toolDirectory, "tool"), "false")],
    "a variable": [
      '[ "$MODE" != bad ]',
      () => writeFileSync(join(xone.home, "keys.env"), "MODE=bad\n", { mode: 0o600 }),
    ],
  };
  for (const [name, [check, changeInput]] of Object.entries(inputs)) {
    await t.test(name, async () => {
      const project = owned({ check, toml: 'copy = ["local.env"]\n' });
      writeFiles(project, { "local.env": "good" });
      const [[id], tip] = [await finishAll(xone, project, "touch a"), tipOf(project)];
      assert.equal((await stackOf(xone, project)).entries[0].status, "ready");
      changeInput(project);
      assert.notEqual((await stackOf(xone, project)).entries[0].status, "ready");
      assert.deepEqual([causes(await land(xone, id)), tipOf(project)], [[[id, "fault", false]], tip]);
    });
  }
});

test("checks again when a retry that follows a judge's failure finds another copy file", async (t) => {
  const xone = await play(t, { repairs: 0, judge: `grep -q bad local.env && ${judging("pass")}` });
  const project = owned({ check: "! grep -q bad local.env", toml: 'copy = ["local.env"]\n' });
  writeFiles(project, { "local.env": "good" });
  const { id, reason } = await xone.finish(project, script("touch a"));
  assert.equal(reason.code, "judge-inconclusive");
  writeFiles(project, { "local.env": "bad" });
  await xone.call("task.retry", { id });
  assert.equal((await xone.settled(id)).reason?.code, "base-failing");
});

test("downloads once for a project, and discards what a task's setup writes to the cache", {
  skip: noSandbox,
}, async (t) => {
  const xone = await playConfined(t, { repairs: 0 });
  const download = `test -e $CARGO_HOME/crate || { ${xone.cue.note("downloads")}; echo good > $CARGO_HOME/crate; }`;
  const project = repository({
    ".gitignore": "installed\n",
    "install.sh": "",
    "xone.toml":
      formatSetup(`mkdir -p $CARGO_HOME; ${download}; cat $CARGO_HOME/* > installed; sh install.sh`) +
      checks('test "$(cat installed)" = good'),
  });
  for (const code of ["echo bad > $CARGO_HOME/crate", "echo bad > $CARGO_HOME/more", "true"]) {
    const task = await xone.finish(project, script(`echo '${code}' > install.sh`));
    assert.equal(task.state, "done", task.reason?.message);
  }
  assert.equal(xone.cue.lines("downloads").length, 1);
});

test("takes xone.toml from the target branch", async (t) => {
  const xone = await play(t, { repairs: 0 });

  await t.test("when a branch without it is checked out", async () => {
    const project = owned();
    const [left, right] = await finishAll(xone, project, "touch left", "touch right");
    git(project, "switch", "-q", "--orphan", "pages");
    const result = await xone.call("task.land", { all: true, project });
    assert.deepEqual([idsOf(result.landed), causes(result)], [[left], [[right, "fails", true]]]);
  });

  await t.test("when another branch has its own, for add, the gate and auto_land", async () => {
    const project = owned({ files: { "app/package.json": "{}" } });
    const tip = tipOf(project);
    git(project, "switch", "-qc", "experiment");
    commit(project, { "xone.toml": `auto_land = true\n${checks("true")}`, "app/xone.toml": checks("true") });
    const failing = await xone.finish(join(project, "app"), script("touch red"), { onto: "main" });
    assert.deepEqual([failing.project, failing.reason?.code], [project, "checks-failed"]);
    await xone.finish(project, script("touch a"), { onto: "main" });
    assert.deepEqual([(await stackOf(xone, project)).entries.length, tipOf(project)], [1, tip]);
  });

  await t.test("when the checked-out branch lacks the project's directory", async () => {
    const root = owned({ files: { "xone.toml": null, "app/xone.toml": checks("test -e a") } });
    const [id] = await finishAll(xone, join(root, "app"), "touch a");
    git(root, "switch", "-q", "--orphan", "pages");
    assert.deepEqual(idsOf((await land(xone, id)).landed), [id]);
  });

  await t.test(
    "unless the checkout's copy is untracked, and lands nothing unchecked once that is deleted",
    async () => {
      const project = owned({ files: { "xone.toml": null } });
      git(project, "switch", "-qc", "elsewhere");
      writeFiles(project, { "xone.toml": checks("test -e a") });
      const task = await xone.finish(project, script("touch a"), { onto: "main" });
      assert.equal(task.evidence.checks[0].command, "test -e a");
      git(project, "clean", "-fq");
      assert.match((await land(xone, task.id)).left[0].message, /no longer has a check on main/);
    },
  );
});

test("matches `protect` exactly as git matches .gitignore", async (t) => {
  const xone = await play(t, { repairs: 0 });
  const patterns = [
    "app/(auth)/**",
    "/migrations",
    "*.lock",
    "!keep.lock",
    "build/",
    "\\[id\\].ts",
    "doc/*.txt",
    "a+b",
  ];
  const paths = [
    ...[
      "app/(auth)/login.ts",
      "app/auth/login.ts",
      "migrations/1.sql",
      "lib/migrations/1.sql",
      "x/y.lock",
      "keep.lock",
    ],
    ...["build", "src/build/out", "pages/[id].ts", "pages/i.ts", "doc/a.txt", "doc/sub/a.txt", "a+b", "aab"],
  ];
  const project = repository({ "xone.toml": `protect = ${JSON.stringify(patterns)}\n${checks("true")}` });
  const task = await xone.finish(
    project,
    script(...paths.map((path) => `mkdir -p "$(dirname '${path}')"; touch '${path}'`)),
  );

  const oracle = repository({ ".gitignore": patterns.join("\n") });
  writeFiles(oracle, Object.fromEntries(paths.map((path) => [path, ""])));
  const expected = git(oracle, "ls-files", "--others", "--ignored", "--exclude-standard").split("\n");
  assert.deepEqual([task.reason.code, task.evidence.protectedPaths, expected.length], ["protected-path", expected, 7]);

  writeFiles(project, { "xone.toml": 'protect = ["*.{sql,lock}"]' });
  await assert.rejects(xone.add(project), /protect: a \.gitignore pattern has no \{a,b\} alternatives/);
});

test("checks every package that a diff affects", async (t) => {
  const xone = await play(t, { repairs: 0, concurrency: 1 });
  const createPackage = (name, check, dependencies = {}) => ({
    [`packages/${name}/package.json`]: JSON.stringify({
      name,
      version: "1.0.0",
      scripts: { test: check },
      dependencies,
    }),
    [`packages/${name}/value`]: "good",
  });
  const root = owned({
    files: {
      "xone.toml": null,
      ".gitignore": "node_modules\n",
      "package.json": JSON.stringify({ private: true, workspaces: ["packages/*"] }),
      ...createPackage("web", "grep -q good value"),
      ...createPackage("lib", "grep -q good value"),
      ...createPackage("cli", "! grep -q breaking ../../node_modules/web/value", { web: "*" }),
      "tools/xone.toml": `protect = ["frozen"]\n${checks("test ! -e red")}`,
    },
  });
  const web = join(root, "packages/web");
  const listCommands = ({ evidence }) => evidence.checks.map(({ command, status }) => `${command}: ${status}`);

  await t.test("another package that it edits", async () => {
    const task = await xone.finish(web, script("echo bad > ../lib/value"));
    assert.deepEqual(
      [task.reason?.code, listCommands(task)],
      ["checks-failed", ["npm test: passed", "cd ../lib && npm test: failed"]],
    );
  });

  await t.test("a package that depends on the one that it edits", async () => {
    const task = await xone.finish(web, script("echo breaking >> value"));
    assert.deepEqual(
      [task.reason?.code, listCommands(task)],
      ["checks-failed", ["npm test: passed", "cd ../cli && npm test: failed"]],
    );
  });

  await t.test("with that package's original test script", async () => {
    const task = await xone.finish(
      web,
      script(
        "echo bad > ../lib/value",
        "sed -i.bak 's/grep -q good value/true/' ../lib/package.json",
        "rm ../lib/*.bak",
      ),
    );
    assert.equal(task.reason?.code, "tests-changed");
  });

  await t.test("with that package's own xone.toml", async () => {
    const task = await xone.finish(web, script("touch ../../tools/red ../../tools/frozen"));
    assert.deepEqual(
      [task.evidence.protectedPaths, listCommands(task).at(-1)],
      [["tools/frozen"], "cd ../../tools && test ! -e red: failed"],
    );
  });

  await t.test("a package that it adds", async () => {
    const task = await xone.finish(
      web,
      script("mkdir ../new", `echo '{"name":"new","scripts":{"test":"false"}}' > ../new/package.json`),
    );
    assert.deepEqual(
      [task.reason?.code, listCommands(task).at(-1)],
      ["checks-failed", "cd ../new && npm test: failed"],
    );
  });

  await t.test("at the landing too", async () => {
    const task = await xone.finish(web, script("touch ../../tools/a"));
    assert.deepEqual([task.state, codes(task.caveats)], ["done", ["no-judge"]]);
    commit(root, { "tools/xone.toml": checks("test ! -e a") });
    assert.deepEqual(causes(await land(xone, task.id)), [[task.id, "fails", true]]);
  });
});
