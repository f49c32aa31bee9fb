import assert from "node:assert/strict";
import { createConnection } from "node:net";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { promisify } from "node:util";
import jayson from "jayson";
import { TaskEvent } from "../../../shared/events.ts";
import { methods } from "../../../shared/methods.ts";
import { judging, play, refusal, script } from "../../support/play.ts";
import { connect } from "../../support/rpc.ts";
import { repository } from "../../support/scratch.ts";
import { startXone } from "../../support/xone.ts";

/** Sends text as it is, and returns every answer. */
async function exchange(xone, sent) {
  const answers = await text(createConnection(xone.socket).end(sent));
  return answers
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

const gist = (answer) =>
  Array.isArray(answer) ? answer.map(gist) : [answer.jsonrpc, answer.id, answer.error?.code ?? "result"];

test("the examples of the JSON-RPC 2.0 specification get its answers", async (t) => {
  const xone = await startXone(t, {});
  const request = (method, id, params) => JSON.stringify({ jsonrpc: "2.0", method, params, id });
  const invalid = ["2.0", null, -32600];
  for (const [sent, ...expected] of [
    [request("daemon.status", 1, []), ["2.0", 1, "result"]],
    [request("task.list", 3, { all: true }), ["2.0", 3, "result"]],
    [request("update", undefined, [1, 2, 3, 4, 5])],
    [request("foobar")],
    [request("foobar", "1"), ["2.0", "1", -32601]],
    [request("constructor", 0), ["2.0", 0, -32601]],
    [request("task.get", null, [42, 23]), ["2.0", null, -32602]],
    ['{"jsonrpc": "2.0", "method": "foobar, "params": "bar", "baz]', ["2.0", null, -32700]],
    ['{"jsonrpc": "2.0", "method": 1, "params": "bar"}', invalid],
    [`[${request("sum", "1", [1, 2, 4])}, {"jsonrpc": "2.0", "method"]`, ["2.0", null, -32700]],
    ["null", invalid],
    ["[]", invalid],
    ["[1]", [invalid]],
    ["[1,2,3]", [invalid, invalid, invalid]],
    [
      `[${[request("task.list", "1"), request("daemon.status"), '{"foo": "boo"}', request("foo.get", "5", { name: "myself" })]}]`,
      [["2.0", "1", "result"], invalid, ["2.0", "5", -32601]],
    ],
    [`[${[request("daemon.status"), request("notify_hello", undefined, [7])]}]`],
  ]) {
    assert.deepEqual((await exchange(xone, `${sent}\n`)).map(gist), expected, sent);
  }
});

test("an independent client can call, batch, notify and read errors", async (t) => {
  const xone = await play(t);
  const client = jayson.client.tcp({ path: xone.socket });
  const send = promisify((...args) => client.request(...args));
  await send("queue.pause", {});
  const { result } = await send("task.add", { project: repository(), brief: "Line one\u2028line two" });
  assert.deepEqual([result.id, result.brief], [1, "Line one\u2028line two"]);

  const batch = [
    client.request("task.get", { id: 9 }, "a"),
    client.request("task.discard", { id: 1 }, null),
    client.request("nothing", {}, "b"),
  ];
  const answers = await send(batch);
  assert.deepEqual(
    answers.map(({ id, error }) => [id, error.code]),
    [
      ["a", -32000],
      ["b", -32601],
    ],
  );
  assert.equal(answers[0].error.data.code, "not-found");
  assert.equal((await send("task.get", { id: 1 })).result.state, "discarded");
});

test("a message past the limit is refused, and the connection goes on", async (t) => {
  const xone = await startXone(t, {});
  const [refused, next] = await exchange(
    xone,
    `"${"x".repeat(9 * 2 ** 20)}"\r\n{"jsonrpc":"2.0","id":1,"method":"task.list"}`,
  );
  assert.deepEqual([refused.error.data.code, next.result], ["limit", []]);
});

test("the read-only socket refuses every method that writes", async (t) => {
  const xone = await startXone(t, {});
  const { call } = await connect(xone.watchSocket);
  const reads = [
    "daemon.status",
    "rpc.discover",
    "queue.watch",
    "report.get",
    "report.stats",
    "task.count",
    "schedule.list",
    "stack.get",
    "stack.watch",
    "task.landable",
    "task.list",
    "task.ids",
    "task.getMany",
    "task.get",
    "task.log",
    "task.watch",
    "task.diff",
    "task.timeline",
  ];
  for (const name of Object.keys(methods).filter((name) => !reads.includes(name))) {
    await assert.rejects(call(name, { id: 1 }), refusal("read-only"));
  }
  assert.deepEqual(await call("task.list"), []);
});

test("rpc.discover describes every method, and results and events fit their schemas", async (t) => {
  const xone = await play(t, { judge: judging("pass") });
  const document = await xone.call("rpc.discover");
  assert.deepEqual(
    document.methods.map(({ name }) => name),
    Object.keys(methods),
  );
  const required = document.methods.find(({ name }) => name === "task.add").params.filter((param) => param.required);
  assert.deepEqual(
    required.map(({ name }) => name),
    ["project", "brief"],
  );

  const project = repository();
  const { id } = await xone.finish(project, script("echo hello; touch a .env"));
  for (const [name, params] of [
    ...["task.get", "task.log", "task.watch", "task.diff", "task.timeline"].map((name) => [name, { id }]),
    ...["task.list", "queue.watch", "queue.pause", "daemon.status"].map((name) => [name, {}]),
    ["task.rewind", { id, to: 0 }],
    ["project.inspect", { project }],
    ["task.add", { project, brief: "More" }],
  ]) {
    const result = await xone.call(name, params);
    assert.deepEqual(methods[name].result.parse(result), result, name);
  }
  for (const event of await xone.events(id)) assert.deepEqual(TaskEvent.parse(event), event);
});
