import assert from "node:assert/strict";
import { once } from "node:events";
import { createConnection } from "node:net";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { limits, MB } from "../../../shared/limits.ts";
import { connect } from "../../support/rpc.ts";
import { startXone } from "../../support/xone.ts";

const STATUS = '{"jsonrpc":"2.0","id":1,"method":"daemon.status"}';

test("a message that nests too deep, or holds too many values or requests, is refused unparsed", async (t) => {
  const xone = await startXone(t, {});
  for (const [sent, message] of [
    ["[".repeat(4 * MB), /nest 32 deep/],
    [`[${"1,".repeat(2 * MB)}1]`, /100000 values/],
    [`[${Array(1001).fill(STATUS)}]`, /1000 requests/],
  ]) {
    const { error } = JSON.parse(await text(createConnection(xone.socket).end(sent)));
    assert.equal(error.data.code, "limit");
    assert.match(error.message, message);
  }
  await assert.rejects(xone.call("task.feedback", { id: 1, text: '\\"[{,'.repeat(150_000) }), /There is no task 1/);
});

test("clients that send half a message and wait harm nobody", async (t) => {
  const xone = await startXone(t, {});
  const small = createConnection(xone.socket);
  small.write(STATUS.slice(0, 20));
  const large = [];
  for (let n = 0; n < 5; n++) {
    const socket = createConnection(xone.socket);
    await new Promise((resolve) => socket.write(`"${"x".repeat(7 * MB)}`, resolve));
    large.push(socket);
  }
  assert.match(JSON.parse(await text(large[0])).error.message, /Unfinished messages/);
  assert.equal((await xone.call("daemon.status")).pid, xone.process.pid);
  assert.equal(JSON.parse(await text(small.end(STATUS.slice(20)))).result.pid, xone.process.pid);
});

test("watchers past the limit are turned away, and keep no command out", async (t) => {
  const xone = await startXone(t, {});
  const watchers = [];
  for (let n = 0; n < limits.connections; n++) watchers.push(await connect(xone.watchSocket));
  await watchers.at(-1).call("task.list");
  assert.equal(JSON.parse(await text(createConnection(xone.watchSocket))).error.data.code, "limit");
  assert.equal((await (await connect(xone.socket)).call("queue.pause")).paused, true);
});

test("a client that sends requests and takes no answers is no longer read, and later gets them all", async (t) => {
  const xone = await startXone(t, {});
  const socket = createConnection(xone.socket);
  await once(socket, "connect");
  const padded = `${STATUS}${" ".repeat(1000)}\n`;
  socket.pause().end(padded.repeat(5000));
  for (let n = 0; n < 200; n++) await xone.call("daemon.status");
  assert.ok(socket.writableLength > 0);
  assert.equal((await text(socket)).split("\n").length, 5001);
});
