import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { createConnection, createServer } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { frame, lineSplitter } from "../../shared/framing.ts";
import { repository, scratch } from "../support/scratch.ts";
import { makeXone, shell, startXone } from "../support/xone.ts";
import { inBackground, json } from "./run.ts";

async function listen(t, path, serve) {
  const server = createServer(serve).listen(path);
  t.after(() => server.close());
  await once(server, "listening");
  return server;
}

test("the reading verbs work through a forwarded watch.sock, which changes nothing and starts nothing", async (t) => {
  const far = await startXone(t, { agents: { a: shell("echo hello; echo x > x") } });
  const { id } = await far.finish(repository(), "Far work");
  const near = makeXone(t, undefined, { XONE_SOCKET: join(scratch(), "far.sock") });
  assert.match((await near.cli(["ls"])).stderr, /Nothing listens at .*far\.sock/);

  // As ssh does, it takes a connection before it knows whether the far end will.
  await listen(t, near.env.XONE_SOCKET, (socket) => {
    const onward = createConnection(far.watchSocket).on("error", () => socket.destroy());
    socket
      .on("error", () => {})
      .pipe(onward)
      .pipe(socket);
  });
  for (const [args, expected] of [
    [["ls"], /Far work/],
    [["show", id], /Far work/],
    [["attach", id], /hello/],
    [["log", id], /hello/],
    [["diff", id], /^\+x$/m],
    [["timeline", id], /1/],
    [["wait", id], /done/],
    [["status"], /1 done/],
  ]) {
    const { code, stdout } = await near.cli(args);
    assert.deepEqual([code, expected.test(stdout)], [0, true], `${args[0]}: ${stdout}`);
  }
  assert.equal((await json(near, ["discard", id])).error.code, "read-only");

  await far.call("queue.pause");
  const next = await far.add(repository(), "Next");
  const attach = inBackground(t, near, ["attach", next.id]);
  await attach.prints(/Next/);
  await far.kill();
  await attach.prints(/went away/);
  assert.match((await near.cli(["ls"])).stderr, /No daemon answered behind/);
  await (await far.start()).call("queue.resume");
  assert.deepEqual([await attach.exited, /hello/.test(attach.stdout)], [0, true]);
  assert.deepEqual(readdirSync(near.home), []);
});

test("a daemon of another version is noticed, without waiting for an answer before the verb's request", async (t) => {
  const xone = makeXone(t);
  const server = await listen(t, xone.socket, (socket) => {
    const requests = [];
    const answerBoth = (line) => {
      if (requests.push(JSON.parse(line)) < 2) return;
      for (const { id, method } of requests)
        socket.write(frame({ jsonrpc: "2.0", id, result: method === "daemon.status" ? { version: "0.0.1" } : [] }));
    };
    socket.on("data", lineSplitter(answerBoth));
  });
  const { code, stdout, stderr } = await xone.cli(["timeline", 1, "--json"]);
  server.close();
  assert.deepEqual([code, stdout], [0, "[]\n"]);
  assert.match(stderr, /^! The daemon is version 0\.0\.1, and xonectl is [\d.]+ To replace it: xonectl shutdown\n$/);
});
