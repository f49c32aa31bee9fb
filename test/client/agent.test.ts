import assert from "node:assert/strict";
import { existsSync, lstatSync, readdirSync, renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PRESETS } from "../../daemon/agents/acp/presets.ts";
import { fails, scriptedProgram } from "../support/acp.ts";
import { httpError, say, scriptedModel } from "../support/model.ts";
import { shell } from "../support/xone.ts";
import { KEY, newcomer, npmLeaving } from "./newcomer.ts";
import { json } from "./run.ts";

test("agent lists what is configured and what is found, with who is billed, and runs none of it", async (t) => {
  const agents = {
    work: { kind: "acp", preset: "claude" },
    keyed: { kind: "acp", preset: "gemini", api_key_env: "WORK_KEY" },
    passed: { kind: "acp", preset: "gemini", pass_env: ["OPENAI_API_KEY"] },
  };
  const programs = Object.fromEntries(["claude", "codex", "gemini"].map((name) => [name, "echo > ~/ran"]));
  const xone = newcomer(t, { config: { agent: "work", agents }, programs, env: { OPENAI_API_KEY: KEY } });
  const { stdout } = await xone.cli(["agent"]);
  assert.match(
    stdout,
    /^work · default · adapter not installed .*\n.*Claude Code login.*\n.*\n +Next: xonectl agent install claude/,
  );
  assert.match(stdout, /^keyed · installed .*\n.*API key in WORK_KEY is billed.*\n.*needs a key/m);
  assert.match(stdout, /^passed .*\n.*passes it OPENAI_API_KEY, which it may bill/m);
  assert.deepEqual(stdout.match(/(?<=To use it: ).*/g), [
    "xonectl agent install codex",
    "xonectl init --provider openai",
  ]);
  assert.deepEqual([stdout.includes(KEY), xone.inHome("ran")], [false, null]);
});

test("install fetches the pinned package, and keeps the person's text, line ends, link and default", async (t) => {
  const mine = '\uFEFF# Mine\r\nsandbox = false\r\n[agents.script]\r\nkind = "command"\r\ncommand = ["sh"]';
  const xone = newcomer(t, { config: mine, programs: { npm: npmLeaving("codex-acp") } });
  renameSync(xone.configPath, join(xone.env.HOME, "dotfile.toml"));
  symlinkSync(join(xone.env.HOME, "dotfile.toml"), xone.configPath);
  assert.match(
    (await xone.cli(["agent", "install", "codex"])).stdout,
    /not the default.*\n\nNext: xonectl agent test codex/,
  );

  const { dependencies } = JSON.parse(xone.inHome("manifest.json"));
  assert.deepEqual(
    Object.entries(dependencies).map((pair) => pair.join("@")),
    [PRESETS.codex.package],
  );
  const added = '\r\n\r\n[agents.codex]\r\nkind = "acp"\r\npreset = "codex"\r\n';
  assert.equal(xone.configText(), `\uFEFFagent = "script"\r\n${mine.slice(1)}${added}`);
  assert.ok(lstatSync(xone.configPath).isSymbolicLink());
});

test("an install that fails leaves no part of it, and leaves an earlier one working", async (t) => {
  const xone = await newcomer(t).start();
  const install = () => xone.call("agent.install", { preset: "gemini" });
  const failing = `${npmLeaving("gemini")}; echo "npm error code ENOSPC" >&2; exit 1`;
  await assert.rejects(install(), /npm is not on the daemon's PATH/);
  xone.provide("npm", failing);
  await assert.rejects(install(), /exited with code 1.*\ncode ENOSPC/);
  xone.provide("npm", npmLeaving());
  await assert.rejects(install(), /left no program named gemini/);
  assert.deepEqual([xone.configText(), existsSync(join(xone.home, "adapters/gemini"))], [null, false]);

  xone.provide("npm", `echo run >> ~/runs; sleep 0.2; ${npmLeaving("gemini")}`);
  await Promise.all([install(), xone.cli(["agent", "install", "gemini"]), xone.cli(["agent", "install", "gemini"])]);
  assert.equal(xone.configText().match(/^\[agents\.gemini\]$/gm).length, 1);
  xone.provide("npm", failing);
  await assert.rejects(install());
  assert.equal((await xone.call("agent.list")).configured[0].installed, true);
  assert.deepEqual(readdirSync(join(xone.home, "adapters/.staging")), []);
});

test("test asks each agent once, says that it costs, and gives a fix with no key in it", async (t) => {
  const good = await scriptedModel(t, [], { judge: say("OK") });
  const refusing = await scriptedModel(t, [], { judge: httpError(401, `Bad key ${KEY}`) });
  const agents = {
    good: good.agent(),
    locked: refusing.agent("openai-compatible", { api_key_env: "MY_KEY" }),
    leaky: shell('echo "error: $MY_KEY" >&2; exit 1', { pass_env: ["MY_KEY"] }),
  };
  const xone = newcomer(t, { config: { agents }, env: { MY_KEY: KEY } });
  const all = await xone.cli(["agent", "test"]);
  assert.equal(all.code, 1);
  assert.match(all.stderr, /costs a few tokens/);
  assert.match(
    all.stdout,
    /^✓ agent good .*\n✗ agent locked .*\n +Next: .*keys\.env, as MY_KEY=.*\n✗ agent leaky .*\[secret\]/,
  );
  assert.equal(all.stdout.includes(KEY), false);

  assert.equal((await xone.cli(["agent", "test", "good"])).code, 0);
  assert.deepEqual([good.judgeRequests.length, refusing.judgeRequests.length], [2, 1]);
  assert.match((await json(xone, ["agent", "test", "god"])).error.next, /good, locked, leaky/);
});

test("someone who has only the adapter is told, once, to log in with the copy that it brought", async (t) => {
  const program = scriptedProgram([[fails(-32000, "Authentication required")]]);
  const config = { agents: { codex: program.agent({ preset: "codex" }) } };
  const xone = await newcomer(t, { config, programs: { npm: npmLeaving("codex-acp", "codex") } }).start();
  await xone.call("agent.install", { preset: "codex" });
  const [{ message, next }] = await xone.call("agent.test", { name: "codex" });

  assert.match(message, /Authentication required\.$/);
  assert.match(next, /^Log in: \S+\/\.bin\/codex login$/);
});

test("a model that the agent lacks is blamed on the config, and not on the network", async (t) => {
  const xone = await newcomer(t, { config: { agents: { it: scriptedProgram([]).agent({ model: "huge" }) } } }).start();
  const [{ next }] = await xone.call("agent.test", { name: "it" });
  assert.match(next, /^Check \[agents\.it\]/);
});
