import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { connect } from "../../client/connection.ts";
import { repository, until } from "../support/scratch.ts";
import { makeXone, shell, startXone } from "../support/xone.ts";
import { json } from "./run.ts";

const config = { agents: { script: shell("echo x > x") } };

test("a verb that needs the daemon starts one, in a private folder, and it outlives the verb", async (t) => {
  const xone = makeXone(t);
  rmSync(xone.home, { recursive: true });
  assert.deepEqual(await json(xone, ["ls"], { cwd: dirname(xone.home), env: { XONE_HOME: "xone" } }), []);
  assert.equal(statSync(xone.home).mode & 0o777, 0o700);
  assert.equal(statSync(join(xone.home, "xoned.log")).mode & 0o777, 0o600);
  assert.match((await xone.cli(["status"])).stdout, /^Daemon +running/);
});

test("verbs that race to start the daemon all reach the same one", async (t) => {
  const xone = makeXone(t, config);
  const answers = await Promise.all([1, 2, 3].map(() => json(xone, ["pause"])));
  assert.deepEqual(
    answers.map(({ pid }) => pid),
    Array(3).fill((await json(xone, ["status"])).pid),
  );
});

test("status, shutdown and every verb under XONE_NO_START start nothing, and exit with 3", async (t) => {
  const xone = makeXone(t, config);
  const env = { XONE_NO_START: "1" };
  for (const [args, options] of [[["status"]], [["shutdown"]], [["ls"], { env }], [["attach", 1], { env }]]) {
    const { code, stderr } = await xone.cli(args, options);
    assert.equal(code, 3);
    assert.match(stderr, /^Error: The daemon is not running.*\nNext: /);
  }
  assert.equal((await json(xone, ["status"])).error.code, "no-daemon");
  assert.equal(existsSync(join(xone.home, "xoned.log")), false);
});

test("a daemon that cannot start gives its own cause, and not that of an earlier start", async (t) => {
  const xone = makeXone(t, "colour = 1\n");
  await xone.cli(["ls"]);
  xone.configure("flavour = 1\n");
  const { code, stderr } = await xone.cli(["ls"]);
  assert.equal(code, 3);
  assert.match(stderr, /^Error: The daemon did not start: .*"flavour".*\nNext: Correct .*config\.toml\n$/);
});

test("starts that fail keep the log small too", async (t) => {
  const xone = makeXone(t, "flavour = 1\n");
  const log = join(xone.home, "xoned.log");
  writeFileSync(log, "x".repeat(6 * 2 ** 20));
  assert.match((await xone.cli(["ls"])).stderr, /"flavour"/);
  assert.ok(statSync(log).size < 1000);
});

test("a killed daemon is diagnosed by status and replaced by the next verb", async (t) => {
  const xone = await startXone(t, config);
  await xone.kill();
  assert.match((await xone.cli(["status"])).stderr, /it died/);
  assert.deepEqual(await json(xone, ["ls"]), []);
});

test("shutdown returns only once the work is committed and another daemon can start", async (t) => {
  const xone = await startXone(t, { agents: { script: shell("echo x > x; echo ready; sleep 60") } });
  const { id } = await xone.add(repository());
  await until(async () => (await xone.events(id)).some(({ type }) => type === "output"));
  assert.match((await xone.cli(["shutdown"])).stdout, /stopped\. 1 task will go on/);
  await xone.start();
  const [turn] = (await xone.get(id)).turns;
  assert.deepEqual([turn.cause, turn.commit !== null], ["shutdown", true]);
});

test("a call that gets no answer is refused, whether the daemon is silent or hangs up", async (t) => {
  const { socket } = makeXone(t);
  const server = createServer().listen(socket);
  const [connection, [peer]] = await Promise.all([connect(socket), once(server, "connection")]);
  server.close();
  await assert.rejects(connection.call("daemon.status", {}, 20), { code: "no-daemon", message: /did not answer/ });
  const pending = connection.call("daemon.status", {});
  peer.destroy();
  await assert.rejects(pending, { code: "no-daemon", message: /went away/ });
  await assert.rejects(connection.call("daemon.status", {}), { code: "no-daemon", message: /went away/ });
});
