import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { detectEcosystems } from "../../../daemon/config/detect.ts";
import { ProjectConfig } from "../../../daemon/config/project.ts";
import { readToml } from "../../../daemon/config/toml.ts";
import { defaultAgent, judgeOf, UserConfig } from "../../../daemon/config/user.ts";
import { play, script } from "../../support/play.ts";
import { repository, scratch } from "../../support/scratch.ts";

function read(content, schema = UserConfig) {
  const path = join(scratch(), "config.toml");
  writeFileSync(path, content);
  return readToml(path, schema);
}

const AGENT = '[agents.mine]\nkind = "command"\ncommand = ["café"]\n';

test("the defaults are those of the manual", () => {
  const config = read(AGENT);
  const times = { task_timeout: 7_200_000, stall_timeout: 600_000, judge_timeout: 300_000 };
  for (const [key, value] of Object.entries({ concurrency: 2, sandbox: true, repairs: 2, resumes: 2, ...times })) {
    assert.equal(config[key], value, key);
  }
  assert.deepEqual([defaultAgent(config), judgeOf({ agent: "mine", judge: null }, config)], ["mine", null]);
  assert.deepEqual(read("", ProjectConfig), {
    check_timeout: 1_200_000,
    parallel: 1,
    copy: [],
    protect: [],
    allow_base_failures: false,
    auto_land: false,
  });
});

test("a config as people save it means the same as a clean one", () => {
  const clean = `task_timeout = "1h30m"\n${AGENT}`;
  for (const saved of [
    `\ufeff${clean}`,
    clean.replaceAll("\n", "\r\n"),
    clean.trim(),
    clean.replace("1h30m", "90 Minutes"),
  ]) {
    assert.deepEqual(read(saved), read(clean));
  }
});

test("a bad config names the key or the line", () => {
  for (const [content, message] of [
    ["concurency = 3", /unknown key "concurency"/],
    [`${AGENT}colour = 1`, /unknown key "agents.mine.colour"/],
    ["concurrency = 0", /concurrency: too small/],
    ["task_timeout = 90", /task_timeout: write a duration/],
    ['task_timeout = "soon"', /task_timeout: write a duration/],
    ["concurrency =\u00a02", /line 1.*no-break/],
    ['agent = "ghost"', /no \[agents.ghost\]/],
    ["\nagent = “mine”", /line 2.*curly quotes/],
    ['[agents.a]\nkind = "command"\ncommand = "sh -c x"', /agents.a.command: write a list/],
    ['[agents.a]\nkind = "model"\nprovider = "openai"', /"agents.a.model" is missing/],
    [Buffer.from(`\ufeff${AGENT}`, "utf16le"), /not saved as UTF-8/],
  ]) {
    assert.throws(() => read(content), { code: "config", message });
  }
  for (const content of ["sandbox = false", AGENT, 'copy = ["../secret"]']) {
    assert.throws(() => read(content, ProjectConfig), { code: "config" });
  }
});

test("an edit of the config takes effect by itself; a bad one keeps the last good config and shows in status", async (t) => {
  const xone = await play(t, { concurrency: 1 });
  const path = join(xone.home, "config.toml");
  const good = readFileSync(path, "utf8");
  for (const name of ["first", "second"]) await xone.add(repository(), script(xone.cue.hold(name)));
  await xone.cue.reached("first");

  writeFileSync(path, good.replace("concurrency = 1", "concurrency = many"));
  const { config, slots } = await xone.call("daemon.status");
  assert.match(config.error, /config\.toml: line \d+/);
  assert.deepEqual(slots, { used: 1, total: 1 });

  // No command is sent until the task has started, so only the file's watcher can have seen this.
  writeFileSync(path, good.replace("concurrency = 1", "concurrency = 2"));
  await xone.cue.reached("second");
  assert.equal((await xone.call("daemon.status")).config.error, null);
});

test("set-up and checks are detected for npm, pnpm, yarn, Cargo, Go, Python and Make", () => {
  const manifest = JSON.stringify({ scripts: { test: "node --test" }, devDependencies: { a: "1" } });
  for (const [files, setup, ...checks] of [
    [{ "package.json": manifest, "package-lock.json": "" }, "npm ci", "npm test"],
    [{ "package.json": '{"scripts":{"test":"node --test"}}' }, null, "npm test"],
    [{ "package.json": '{"scripts":{"test":"echo \\"Error: no test specified\\" && exit 1"}}' }, null],
    [{ "package.json": manifest, "/pnpm-lock.yaml": "" }, "pnpm install --frozen-lockfile", "pnpm test"],
    [{ "package.json": manifest, "yarn.lock": "" }, "yarn install --frozen-lockfile", "yarn test"],
    [{ "Cargo.toml": "", "go.mod": "" }, "cargo fetch && go mod download", "cargo test --workspace", "go test ./..."],
    [{ "pyproject.toml": "", "uv.lock": "", tests: "" }, "uv sync --locked", "uv run --with pytest pytest"],
    [
      { "requirements.txt": "", tests: "" },
      "python3 -m venv .venv && .venv/bin/pip install -r requirements.txt pytest",
      ".venv/bin/python -m pytest",
    ],
    [{ Makefile: "test := 1\ncheck: all\n" }, null, "make check"],
  ]) {
    const ecosystems = detectEcosystems(new Map(Object.entries(files)));
    assert.equal(ecosystems.flatMap((each) => each.setup ?? []).join(" && ") || null, setup);
    assert.deepEqual(
      ecosystems.flatMap((each) => each.checks),
      checks,
    );
  }
});
