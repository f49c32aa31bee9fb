import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import Sqlite from "better-sqlite3";
import { play, script } from "../../support/play.ts";
import { connect } from "../../support/rpc.ts";
import { repository, until } from "../../support/scratch.ts";
import { makeXone, run, XONED } from "../../support/xone.ts";

const another = (xone) => run([process.execPath, XONED], { env: xone.env });

test("a second daemon names the owner and touches neither its socket nor its running task", async (t) => {
  const xone = await play(t);
  const { id } = await xone.add(repository(), script("echo work > a.txt", xone.cue.hold("turn")));
  await xone.cue.reached("turn");
  const socket = statSync(xone.socket).ino;

  xone.process.kill("SIGSTOP");
  const second = await another(xone);
  xone.process.kill("SIGCONT");
  assert.equal(second.code, 75);
  assert.match(second.stderr, new RegExp(`pid ${xone.process.pid}\\b`));
  assert.equal(statSync(xone.socket).ino, socket);

  xone.cue.release("turn");
  const task = await xone.settled(id);
  assert.deepEqual([task.state, task.turns.length], ["done", 1]);
});

test("of daemons that start at once, exactly one runs", async (t) => {
  const xone = makeXone(t, {});
  const daemons = Array.from({ length: 4 }, () => spawn(process.execPath, [XONED], { env: xone.env, stdio: "ignore" }));
  await until(() => daemons.filter(({ exitCode }) => exitCode === 75).length === 3);
  const { call } = await until(() => connect(xone.socket).catch(() => null));
  const winner = daemons.find(({ exitCode }) => exitCode === null);
  assert.equal((await call("daemon.status")).pid, winner.pid);
  await Promise.all([call("daemon.shutdown"), once(winner, "exit")]);
});

test("a failed start says why and releases the lock", async (t) => {
  const xone = makeXone(t, "concurency = 3\n");
  const failed = await another(xone);
  assert.equal(failed.code, 1);
  assert.match(failed.stderr, /unknown key "concurency"/);
  xone.configure({});
  await xone.start();
  assert.equal((await xone.call("daemon.status")).pid, xone.process.pid);
});

test("the state folder and the sockets are for their owner alone", async (t) => {
  const xone = await makeXone(t, {}).start();
  const modes = [xone.home, xone.socket, xone.watchSocket].map((path) => statSync(path).mode & 0o777);
  assert.deepEqual(modes, [0o700, 0o600, 0o600]);
});

test("a store that is damaged, or newer than the daemon, is refused and left as it is", async (t) => {
  const xone = await makeXone(t, {}).start();
  await xone.kill("SIGTERM");
  const path = xone.store;
  const holed = readFileSync(path).fill(0xff, 40_960, 45_056);
  const newer = new Sqlite(":memory:");
  newer.pragma("user_version = 99");
  for (const [content, cause] of [
    [holed, /damaged|malformed/],
    [new Sqlite(":memory:").exec("CREATE TABLE other (a)").serialize(), /another program's/],
    [newer.serialize(), /format 99/],
    [Buffer.from("not a database ".repeat(500)), /cannot be opened/],
  ]) {
    writeFileSync(path, content);
    const { code, stderr } = await another(xone);
    assert.equal(code, 1);
    assert.match(stderr, cause);
    assert.deepEqual(readFileSync(path), content);
  }
});
