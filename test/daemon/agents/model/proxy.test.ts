import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { test } from "node:test";
import { call, say, scriptedModel } from "../../../support/model.ts";
import { repository } from "../../../support/scratch.ts";
import { startXone } from "../../../support/xone.ts";

const work = () => [call("write", { path: "a.txt", content: "a\n" }), say("Done.")];

test("a model is reached through the environment's proxy, unless it is on this machine", async (t) => {
  const model = await scriptedModel(t, [...work(), ...work()]);
  const hosts = [];
  const proxy = createServer((incoming, outgoing) => {
    const { host, pathname } = new URL(incoming.url);
    hosts.push(host);
    const onward = request(`${model.url}${pathname}`, { method: incoming.method, headers: incoming.headers });
    incoming.pipe(onward).on("response", (answer) => answer.pipe(outgoing.writeHead(200, answer.headers)));
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  t.after(() => proxy.close().closeAllConnections());

  const agents = { near: model.agent(), far: { ...model.agent(), base_url: "http://model.invalid/v1" } };
  const env = { HTTP_PROXY: `127.0.0.1:${proxy.address().port}` };
  const xone = await startXone(t, { agent: "near", judge: "none", agents }, env);
  for (const agent of ["near", "far"]) {
    assert.equal((await xone.finish(repository(), "Work", { agent })).state, "done");
  }
  assert.deepEqual(hosts, ["model.invalid", "model.invalid"]);
});

test("a proxy's address that is none is named, and its password is not", async (t) => {
  const model = await scriptedModel(t, work());
  const env = { HTTPS_PROXY: "http://me:hunter2@no such host" };
  const xone = await startXone(t, { resumes: 0, agents: { local: model.agent() } }, env);
  const task = await xone.finish(repository());
  assert.match(task.reason.message, /HTTPS_PROXY or HTTP_PROXY .* is not the address of a proxy/);
  assert.doesNotMatch(JSON.stringify([task, await xone.events(task.id)]), /hunter2/);
});
