import assert from "node:assert/strict";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { parse } from "smol-toml";
import { UserConfig } from "../../daemon/config/user.ts";
import { repository } from "../support/scratch.ts";
import { KEY, newcomer, npmLeaving } from "./newcomer.ts";
import { json, onTerminal } from "./run.ts";

const modeOf = (path) => statSync(path).mode & 0o777;
const defaultOf = (xone) => xone.config().agents.get(xone.config().agent);

test("init finds a key, says who is billed, and writes its name but never its value", async (t) => {
  const xone = newcomer(t, { env: { GEMINI_API_KEY: KEY } });
  const { stdout } = await xone.cli(["init"]);
  assert.match(stdout, /Google bills the API key in GEMINI_API_KEY/);
  assert.deepEqual([defaultOf(xone).provider, defaultOf(xone).api_key_env], ["google", "GEMINI_API_KEY"]);
  assert.equal((stdout + xone.configText()).includes(KEY), false);
  assert.deepEqual([modeOf(xone.configPath), xone.keysText()], [0o600, null]);

  await t.test("and the values that the config shows as defaults are the defaults", () => {
    const { judge, ...uncommented } = UserConfig.parse(parse(xone.configText().replace(/^# (?=\w+ = )/gm, "")));
    assert.deepEqual([judge, uncommented], ["google", xone.config()]);
  });
});

test("init prefers a login to a key, gives it no key, and neither runs the agent nor installs unasked", async (t) => {
  const programs = { codex: "echo > ~/ran", npm: "echo > ~/ran" };
  const xone = newcomer(t, { programs, env: { ANTHROPIC_API_KEY: KEY, OPENAI_API_KEY: KEY } });
  const { stdout } = await xone.cli(["init"]);
  assert.match(stdout, /your Codex login.*no API key/);
  assert.match(stdout, /Next: xonectl agent install codex/);
  assert.deepEqual(
    parse(xone.configText()).agents.codex,
    Object.assign(Object.create(null), { kind: "acp", preset: "codex" }),
  );
  assert.equal(xone.inHome("ran"), null);
});

test("init adds to a config, and replaces it only with --force, even one that stops the daemon", async (t) => {
  const xone = newcomer(t, { config: "# Mine\ncolour = 1\n" });
  assert.match((await xone.cli(["init", "--command", "true"])).stderr, /unknown key "colour"/);
  assert.equal((await onTerminal(xone, ["init", "--force"])).code, 1);
  assert.equal(xone.configText(), "# Mine\ncolour = 1\n");

  const command = `echo "it's" \\\n done`;
  await xone.cli(["init", "--command", command, "--force"]);
  assert.deepEqual(defaultOf(xone).command, ["sh", "-c", command]);
  assert.equal(readFileSync(`${xone.configPath}.old`, "utf8"), "# Mine\ncolour = 1\n");

  const text = xone.configText();
  assert.match((await xone.cli(["init"])).stdout, /^Kept/);
  assert.equal((await xone.cli(["init", "--command", command])).code, 0);
  assert.match((await xone.cli(["init", "--command", "other"])).stderr, /has another \[agents\.script\]/);
  assert.equal(xone.configText(), text);
});

test("init writes nothing from flags that are wrong or hold a key, and repeats no key", async (t) => {
  const xone = newcomer(t);
  for (const [flags, cause] of [
    [[], /No claude, codex, gemini or opencode .* no key is in ANTHROPIC_API_KEY/],
    [["--provider", "openai", "--api-key-env", KEY], /not the key/],
    [["--model", "m", "--base-url", `http://me:${KEY}@127.0.0.1/v1`], /holds a login/],
    [["--model", "m", "--base-url", "localhost:8080"], /must be a URL/],
    [["--provider", "openai-compatible"], /needs both/],
    [["--preset", KEY], /no such preset.\nNext: Choose one of claude/],
    [["--command", "true", "--model", "m"], /cannot be used with/],
  ]) {
    const { code, stderr } = await xone.cli(["init", ...flags]);
    assert.notEqual(code, 0);
    assert.match(stderr, cause);
    assert.equal(stderr.includes(KEY), false);
  }
  assert.equal(xone.configText(), null);
});

test("a key that the running daemon lacks is offered, and once saved it needs no restart", async (t) => {
  const xone = await newcomer(t).start();
  writeFileSync(xone.keysPath, "# Mine\nexport OPENAI_API_KEY=old\nOTHER=kept", { mode: 0o600 });
  const env = { ANTHROPIC_API_KEY: `${KEY} #1`, OPENAI_API_KEY: KEY };
  assert.equal((await onTerminal(xone, ["init"], { env, stdin: "2\n" })).code, 1);
  assert.equal(xone.configText(), null);

  const { stdout, stderr } = await onTerminal(xone, ["init"], { env, stdin: "9\n2\nmaybe\ny\n" });
  assert.equal(defaultOf(xone).provider, "openai");
  assert.equal((stdout + stderr).includes(KEY), false);
  assert.deepEqual([xone.keysText(), modeOf(xone.keysPath)], [`# Mine\nOTHER=kept\nOPENAI_API_KEY=${KEY}\n`, 0o600]);

  const add = async (...more) => (await json(xone, ["init", "--provider", "anthropic", ...more], { env })).agent;
  assert.match((await add()).fault.message, /needs a key in ANTHROPIC_API_KEY/);
  assert.equal((await add("--save-key")).fault, null);
  assert.match(xone.keysText(), /^ANTHROPIC_API_KEY='dummy_key_0123 #1'$/m);
});

test("the first add on a terminal sets up an agent, installs its program and then queues the brief", async (t) => {
  const programs = { claude: "echo > ~/ran", npm: npmLeaving("claude-agent-acp") };
  const xone = await newcomer(t, { config: {}, programs }).start();
  await xone.call("queue.pause");
  const cwd = repository();
  assert.equal((await json(xone, ["add", "Fix it"], { cwd })).error.code, "no-agent");
  const { code, stderr } = await onTerminal(xone, ["add", "Fix it"], { cwd, stdin: "\n\n" });
  assert.equal(code, 0, stderr);
  assert.match(stderr, /1\. .*Claude Code.*\n.*your Claude Code login/);
  const { brief, agent } = await xone.get(1);
  assert.deepEqual([brief, agent, xone.config().sandbox, xone.inHome("ran")], ["Fix it", "claude", false, null]);
  assert.equal((await xone.call("agent.list")).configured[0].installed, true);
});

test("init takes a server by question, reports a repository's checks, and gives the fix for the sandbox", async (t) => {
  const xone = newcomer(t);
  const cwd = repository({ "xone.toml": null, Makefile: "test:\n\ttrue\n" });
  const env = { NO_COLOR: "1" };
  const { stdout } = await onTerminal(xone, ["init"], { cwd, env, stdin: "2\nhttp://127.0.0.1:1/v1\ncoder\n\n" });
  assert.deepEqual([defaultOf(xone).base_url, defaultOf(xone).model], ["http://127.0.0.1:1/v1", "coder"]);
  assert.match(stdout, /From +main\n.*\n +Checks +make test/);
  if (process.platform === "linux") assert.match(stdout, /✗ sandbox .*Next: .*bubblewrap/s);
});
