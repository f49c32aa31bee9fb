import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { appendFileSync, existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import * as plist from "plist";
import { fileOn, outcomes, signals } from "../support/play.ts";
import { repository, scratch } from "../support/scratch.ts";
import { shell, XONED } from "../support/xone.ts";
import { KEY, newcomer } from "./newcomer.ts";
import { json, jsonLines } from "./run.ts";

const CONTROL = fileURLToPath(new URL("service-control.js", import.meta.url));
const ODD = `a b'c"d\\e %h $HOME \${X} &<é>;`;

/** A machine whose CLI takes it for `platform`, with stand-ins for that system's programs and no real one on PATH. */
function machine(t, platform, { config, env } = {}) {
  const control = `exec "${process.execPath}" "${CONTROL}" ${scratch()} "$@"`;
  const programs = { systemctl: control, launchctl: control, loginctl: "echo Linger=no" };
  const xone = newcomer(t, { config, programs, env });
  const pretence = join(scratch(), "platform.cjs");
  const source = `if (process.argv[1].includes("xonectl")) Object.defineProperty(process, "platform", { value: "${platform}" })`;
  writeFileSync(pretence, source);
  xone.env.NODE_OPTIONS = `--require ${pretence}`;
  return xone;
}

function oddSettings(xone) {
  const folder = join(scratch(), ODD);
  return { folder, env: { XONE_HOME: folder, PATH: `${folder}:.::${xone.env.PATH}`, OPENAI_API_KEY: KEY } };
}

const skip = spawnSync("systemd-analyze", ["--version"]).error && "systemd-analyze is not installed";
test("systemd finds no fault in the unit, whatever the paths hold", { skip }, async (t) => {
  const xone = machine(t, "linux");
  const { name, file, text } = await json(xone, ["service", "install", "--print"], oddSettings(xone));
  assert.equal(existsSync(file), false);
  assert.ok(!text.includes(KEY));
  const verify = (unit) => {
    const folder = scratch();
    writeFileSync(join(folder, name), unit);
    const env = { PATH: process.env.PATH, HOME: folder, XDG_RUNTIME_DIR: scratch(), SYSTEMD_UNIT_PATH: folder };
    writeFileSync(join(folder, "basic.target"), "[Unit]\n");
    const { status, stderr } = spawnSync("systemd-analyze", ["--user", "verify", name], { env, encoding: "utf8" });
    return [status, stderr.split("\n").filter((line) => line.includes(name))];
  };
  assert.deepEqual(verify(text), [0, []]);
  assert.notDeepEqual(verify(text.replace("mixed", "muddled"))[1], []);
});

test("the plist has Node's path, the person's PATH and folders, and nothing else of the shell", async (t) => {
  const xone = machine(t, "darwin");
  const { folder, env } = oddSettings(xone);
  const more = { VOLTA_HOME: "/v", XDG_CACHE_HOME: "relative", HTTPS_PROXY: `http://me:${KEY}@proxy.invalid` };
  const { stdout } = await xone.cli(["service", "install", "--print"], { env: { ...env, ...more } });
  const job = plist.parse(stdout);
  assert.deepEqual(job.ProgramArguments, [process.execPath, XONED]);
  assert.deepEqual(job.EnvironmentVariables, {
    PATH: `${folder}:${xone.env.PATH}:${dirname(process.execPath)}`,
    XONE_HOME: folder,
    LANG: "C.UTF-8",
    XONE_ALLOW_SLEEP: "1",
    VOLTA_HOME: "/v",
  });
  assert.deepEqual([job.KeepAlive, job.StandardErrorPath], [{ SuccessfulExit: false }, join(folder, "xoned.log")]);
  assert.ok(job.ExitTimeOut > 30);

  const { error } = await json(xone, ["service", "install"], { env: { PATH: `/a\nb:${xone.env.PATH}` } });
  assert.match(error.message, /control character/);
});

for (const platform of ["linux", "darwin"]) {
  test(`on ${platform} the service takes over a running turn, verbs start it, and uninstall ends that`, async (t) => {
    const cue = signals();
    const agent = shell(`echo $XONE_TURN >> turns; : > ${cue.file("turn.reached")}; [ $XONE_TURN = 2 ] || sleep 60`);
    const xone = machine(t, platform, { config: { resumes: 0, agents: { agent } } });
    const pids = async () => [(await json(xone, ["service"])).pid, (await json(xone, ["status"])).pid];
    const { id } = await json(xone, ["add", "Work", "--project", repository()]);
    await cue.reached("turn");

    const { file, cut, notes } = await json(xone, ["service", "install"]);
    assert.deepEqual([cut, /enable-linger/.test(notes.join())], [1, platform === "linux"]);
    const [task] = await json(xone, ["wait", id]);
    assert.deepEqual([task.state, outcomes(task), fileOn(task, "turns")], ["done", ["shutdown", "completed"], "1\n2"]);

    const [first] = await pids();
    await xone.cli(["service", "restart"]);
    const [second, serving] = await pids();
    assert.deepEqual([second === first, serving], [false, second]);

    await xone.cli(["shutdown"]);
    await xone.cli(["ls"]);
    const [third, started] = await pids();
    assert.deepEqual([third === second, started], [false, third]);

    assert.match((await xone.cli(["service", "uninstall"])).stdout, /^Removed/);
    assert.deepEqual([existsSync(file), (await xone.cli(["status"])).code], [false, 3]);
  });
}

test("under a service's bare environment, an agent and node in a version manager's folder run", async (t) => {
  const xone = machine(t, "linux", { config: { agents: { a: { kind: "command", command: ["my-agent"] } } } });
  const bin = join(xone.env.HOME, ".nvm/versions/node/v20 $x %h/bin");
  mkdirSync(bin, { recursive: true });
  symlinkSync(process.execPath, join(bin, "node"));
  const agent = '#!/usr/bin/env node\nrequire("fs").writeFileSync("made", "by node")';
  writeFileSync(join(bin, "my-agent"), agent, { mode: 0o755 });

  const { notes } = await json(xone, ["service", "install"]);
  assert.match(notes.join(), /The agent "a" cannot run.*my-agent/);
  await xone.cli(["service", "install"], { env: { PATH: `${bin}:${xone.env.PATH}` } });
  await xone.cli(["shutdown"]);
  const { id } = await json(xone, ["add", "Work", "--project", repository(), "--check", "node --version"]);
  const [task] = await json(xone, ["wait", id]);
  assert.deepEqual([task.state, fileOn(task, "made")], ["done", "by node"]);
});

test("a key that only the shell has gets a warning, and a start that fails gives its cause", async (t) => {
  const a = {
    kind: "model",
    provider: "openai-compatible",
    model: "m",
    base_url: "http://model.invalid",
    api_key_env: "MY_KEY",
  };
  const xone = machine(t, "linux", { config: { agents: { a } }, env: { MY_KEY: KEY } });
  xone.provide("loginctl", "echo Linger=yes");
  const { stdout } = await xone.cli(["service", "install"]);
  assert.match(stdout, /only in this shell.*MY_KEY=… in .*keys\.env/);
  assert.ok(!stdout.includes(KEY));
  writeFileSync(xone.keysPath, `MY_KEY=${KEY}\n`, { mode: 0o600 });
  assert.deepEqual((await json(xone, ["service", "restart"])).notes, []);

  xone.configure("flavour = 1\n");
  assert.match((await xone.cli(["service", "restart"])).stderr, /did not start: .*"flavour"/);
  const status = await xone.cli(["service", "status"]);
  assert.deepEqual([status.code, /failed with 1/.test(status.stdout)], [3, true]);
  appendFileSync(join(xone.home, "xoned.log"), "\x1b[2J\n");
  assert.match((await xone.cli(["service", "logs"])).stdout, /serving version=.*xoned: .*"flavour".*\^\[\[2J\n$/s);
  const last = await xone.cli(["service", "logs", "--tail", 1, "--json"]);
  assert.deepEqual(jsonLines(last.stdout), [{ msg: "\x1b[2J" }]);
});

test("where systemd cannot be reached, install changes nothing", async (t) => {
  const xone = machine(t, "linux");
  xone.provide("systemctl", "echo Failed to connect to bus >&2; exit 1");
  const { pid } = await json(xone, ["pause"]);
  assert.match((await xone.cli(["service", "install"])).stderr, /Failed to connect to bus\.\nNext: .*user session/);
  assert.equal((await json(xone, ["service", "status"])).error.code, "not-found");
  assert.equal((await json(xone, ["status"])).pid, pid);
  assert.equal((await xone.cli(["service", "uninstall", "--print"])).code, 2);
});
