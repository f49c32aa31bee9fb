import assert from "node:assert/strict";
import { once } from "node:events";
import { chmodSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { createServer } from "node:net";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { call, say, scriptedModel, together } from "../../support/model.ts";
import { checks, fileOn, judging, script } from "../../support/play.ts";
import { noSandbox, playConfined, probing, succeeded } from "../../support/sandbox.ts";
import { git, repository, scratch, writeFiles } from "../../support/scratch.ts";
import { makeXone } from "../../support/xone.ts";

const confined = { skip: noSandbox };
const reads = (path) => `grep -q hush '${path}'`;
const connects = (to) => `node -e 'net.connect(${JSON.stringify(to)}, () => process.exit())'`;

async function listening(t, ...address) {
  if (typeof address[0] === "string") mkdirSync(dirname(address[0]), { recursive: true });
  const server = createServer((socket) => socket.on("error", () => {}).end());
  await once(server.listen(...address), "listening");
  t.after(() => server.close());
  return server.address();
}

/** The probes that an agent's shell can do. */
async function agentCan(xone, project, probes) {
  const task = await xone.finish(project, script(`{ ${probing(probes)}; } > can`));
  assert.equal(task.state, "done", task.reason?.message);
  return succeeded(fileOn(task, "can"));
}

/** Without the sandbox every probe must succeed, or it proves nothing. */
async function assertStopped(xone, project, probes) {
  assert.deepEqual(await agentCan(xone, project, probes), []);
  xone.configure(xone.settings);
  assert.deepEqual(await agentCan(xone, project, probes), Object.keys(probes));
}

test(
  "agents, setup and checks can write their workspace, temp folder and cache, and nothing else",
  confined,
  async (t) => {
    const xone = await playConfined(t);
    const folder = join(scratch(), "project");
    const open = { workspace: "touch stray", temp: "touch /tmp/a && mktemp", cache: 'touch "$XDG_CACHE_HOME/a"' };
    const shut = {
      home: "touch ~/a",
      checkout: `echo >> ${folder}/README.md`,
      objects: `touch ${folder}/.git/objects/a`,
      state: `touch ${xone.home}/a`,
      "beside the workspace": "touch ../a",
      elsewhere: `touch ${scratch()}/a`,
    };
    const report = (name) => `{ ${probing({ ...open, ...shut })}; } > ${xone.cue.file(name)}`;
    repository({ "xone.toml": `setup = ${JSON.stringify(report("setup"))}\n${checks(report("check"))}` }, { folder });

    assert.equal((await xone.finish(folder, script(report("agent"), "touch work"))).state, "done");
    for (const name of ["setup", "agent", "check"]) assert.deepEqual(succeeded(xone.cue.read(name)), Object.keys(open));
  },
);

test("a judge cannot write the workspace", confined, async (t) => {
  const xone = await playConfined(t, { judge: `if touch a; then ${judging("fail")}; else ${judging("pass")}; fi` });
  assert.equal((await xone.finish(repository(), script("touch work"))).evidence.verdict, "pass");
});

test("credentials, .env files and xone's own state cannot be read, by any route", confined, async (t) => {
  const xone = await playConfined(t);
  const [home, project] = [xone.env.HOME, repository({ ".gitignore": ".env*\n" })];
  const files = [
    ...[".ssh/id", ".gnupg/key", ".aws/credentials", ".config/gh/hosts.yml", ".netrc", ".git-credentials"],
    ...[".claude/.credentials.json", ".claude.json", ".codex/auth.json", ".gemini/oauth_creds.json"],
    ...[".local/share/opencode/auth.json", "dotfiles/kube/config", "dotfiles/id_linked"],
  ].map((name) => join(home, name));
  files.push(join(project, ".env"), join(project, "a/b/c/.env.local"));
  files.push(...["tasks/99/withheld/a", "workspaces/9/agent-1/a"].map((name) => join(xone.home, name)));
  writeFiles("/", Object.fromEntries(files.map((file) => [file, "hush"])));
  writeFiles(xone.home, { "keys.env": "KEY=hush-hush\n" });
  chmodSync(join(xone.home, "keys.env"), 0o600);
  symlinkSync("dotfiles/kube", join(home, ".kube"));
  symlinkSync("../dotfiles/id_linked", join(home, ".ssh/id_linked"));
  writeFiles(home, { ".npmrc": "fund=false\n//localhost/:_authToken=hush\n" });
  git(project, "remote", "add", "origin", "https://user:hush@localhost/project");
  files.push(join(xone.home, "keys.env"), join(home, ".npmrc"), join(project, ".git/config"));

  const fine = { settings: "grep fund ~/.npmrc", checkout: `git -C ${project} log`, objects: "git show HEAD" };
  assert.deepEqual(await agentCan(xone, project, fine), Object.keys(fine));
  await assertStopped(xone, project, {
    ...Object.fromEntries(files.map((file) => [file, reads(file)])),
    store: `test -s ${xone.store}`,
    config: `test -s ${xone.home}/config.toml`,
    daemon: `grep -qa XONE_HOME /proc/${xone.process.pid}/environ`,
  });
});

test("a .env file made after one task is hidden from the next", confined, async (t) => {
  const [xone, project] = [await playConfined(t), repository({ "app/a": "" })];
  const probes = { env: reads(join(project, "app/.env")), example: reads(join(project, "app/.env.example")) };
  assert.deepEqual(await agentCan(xone, project, probes), []);
  writeFiles(project, { "app/.env": "hush", "app/.env.example": "hush" });
  assert.deepEqual(await agentCan(xone, project, probes), ["example"]);
});

test("no socket leads out, wherever it lies, and the network stays open", confined, async (t) => {
  const [xone, project] = [await playConfined(t), repository()];
  const inTmp = mkdtempSync("/tmp/xone-");
  t.after(() => rmSync(inTmp, { recursive: true }));
  const sockets = [join(inTmp, "agent.sock"), join(xone.env.HOME, "tool/engine.sock")];
  for (const path of sockets) await listening(t, path);
  const { port } = await listening(t, 0, "127.0.0.1");

  const fine = {
    network: connects({ port, host: "localhost" }),
    resolver: existsSync("/etc/resolv.conf") ? "cat /etc/resolv.conf" : "true",
    "its own socket": `node -e 'net.createServer().listen("/tmp/s", () => net.connect("/tmp/s", () => process.exit()))'`,
  };
  assert.deepEqual(await agentCan(xone, project, fine), Object.keys(fine));
  const all = [...sockets, xone.socket, xone.watchSocket];
  await assertStopped(xone, project, Object.fromEntries(all.map((path) => [path, connects(path)])));
});

test(
  "the person can open more paths, but never xone's own state or, by opening a parent, a secret",
  confined,
  async (t) => {
    const [xone, project] = [await playConfined(t), repository()];
    writeFiles(xone.env.HOME, { ".aws/config": "hush", ".config/gh/hosts.yml": "hush" });
    xone.confine({ sandbox_readable: ["~/.aws", xone.home], sandbox_writable: ["~", join(xone.home, "workspaces")] });
    const probes = {
      "write home": "touch ~/a",
      "read opened": "grep hush ~/.aws/config",
      "write opened": "touch ~/.aws/a",
      "read secret": "grep hush ~/.config/gh/hosts.yml",
      "move secret": "mv ~/.config ~/moved",
      "read state": `test -e ${xone.store}`,
      "write state": `touch ${xone.home}/workspaces/a`,
    };
    assert.deepEqual(await agentCan(xone, project, probes), ["write home", "read opened"]);
  },
);

test("a state folder inside the project stays hidden, and an agent's program in /tmp runs", confined, async (t) => {
  const project = repository({ ".gitignore": "state\n" });
  const inTmp = mkdtempSync("/tmp/xone-");
  t.after(() => rmSync(inTmp, { recursive: true }));
  writeFiles(inTmp, { "bin/agent.sh": `. ${inTmp}/lib.sh`, "lib.sh": `ls ${project}/state > seen` });
  const config = `[agents.local]\nkind = "command"\ncommand = ["sh", "${inTmp}/bin/agent.sh"]`;
  writeFiles(project, { "state/config.toml": config });
  const xone = makeXone(t, undefined, { XONE_HOME: join(project, "state") });
  xone.socket = join(project, "state/xone.sock");
  await xone.start();
  assert.equal(fileOn(await xone.finish(project), "seen"), "workspaces");
});

test("the temp folder lasts for a turn's commands, and is empty for the next task", confined, async (t) => {
  const bash = (command) => call("bash", { command });
  const model = await scriptedModel(t, [together(bash("echo kept > /tmp/note"), bash("cp /tmp/note .")), say("Done")]);
  const [xone, project] = [await playConfined(t, { agents: { model: model.agent() } }), repository()];
  const task = await xone.finish(project, "Work", { agent: "model" });
  assert.equal(fileOn(task, "note"), "kept");
  assert.equal(fileOn(task, "note", `refs/${task.branch}/checkpoints-1`), "kept");
  assert.deepEqual(await agentCan(xone, project, { note: "test -e /tmp/note" }), []);
});

test("neither an agent nor a check can leave anything in a cache for a later check", confined, async (t) => {
  const xone = await playConfined(t);
  const setup = `${xone.cue.note("setups", "$(basename $PWD)")}; mkdir -p $CARGO_HOME deps/.cache; [ -e $CARGO_HOME/crate ] || echo good > $CARGO_HOME/crate`;
  const clean = 'test "$(cat $CARGO_HOME/*)" = good -a ! -e deps/.cache/a';
  const project = repository({
    ".gitignore": "deps\n",
    "xone.toml": `setup = '${setup}'\n${checks(clean, "sh ./test.sh")}`,
  });
  const poison = { add: "echo bad > $CARGO_HOME/more; touch deps/.cache/a", alter: "echo bad > $CARGO_HOME/crate" };
  for (const code of [poison.add, poison.alter, "true"]) {
    const task = await xone.finish(project, script(poison.add, poison.alter, `echo '${code}' > test.sh`));
    assert.equal(task.state, "done", task.reason?.message);
  }
  assert.deepEqual(xone.cue.lines("setups"), ["agent-1", "check-1", "check-1", "check-1"]);
  assert.equal(existsSync(join(xone.env.HOME, ".cargo")), false);
});

test("a key in the daemon's environment reaches no agent, shell command, setup or check", confined, async (t) => {
  const look = (name) => `cat /proc/[0-9]*/environ > ${name}`;
  const model = await scriptedModel(t, [call("bash", { command: look("seen") }), say("Done")]);
  const keys = { ANTHROPIC_API_KEY: "unnamed-key", ...model.env };
  const xone = await playConfined(t, { agents: { model: model.agent("anthropic") } }, keys);
  const [setup, check] = ["setup", "check"].map((name) => look(xone.cue.file(name)));
  const project = repository({ "xone.toml": `setup = '${setup}'\n${checks(check)}` });

  const tasks = [
    await xone.finish(project, script(look("seen"))),
    await xone.finish(project, "Work", { agent: "model" }),
  ];
  for (const seen of [...tasks.map((task) => fileOn(task, "seen")), xone.cue.read("setup"), xone.cue.read("check")]) {
    assert.match(seen, /XONE_TASK=/);
    assert.doesNotMatch(seen, /unnamed-key|dummy-key/);
  }
});

test("two agents stash and pop while the person has a stash, and no work changes hands", confined, async (t) => {
  const xone = await playConfined(t);
  const project = repository({ "xone.toml": `parallel = 2\n${checks("true")}` });
  writeFiles(project, { "README.md": "the person's" });
  git(project, "stash");
  const stash = git(project, "rev-parse", "stash");

  const names = ["first", "second"];
  const work = (name) => script("set -e", `echo ${name} > README.md; git stash`, xone.cue.hold(name), "git stash pop");
  const tasks = await Promise.all(names.map((name) => xone.add(project, work(name))));
  await Promise.all(names.map(xone.cue.reached));
  for (const [index, name] of names.entries()) {
    xone.cue.release(name);
    assert.equal(fileOn(await xone.settled(tasks[index].id), "README.md"), name);
  }
  assert.equal(git(project, "stash", "list", "--format=%H"), stash);
  assert.equal(readFileSync(join(project, "README.md"), "utf8"), "# Sample\n");
});
