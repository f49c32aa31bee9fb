import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:net";
import { test } from "node:test";
import { strike } from "../../../daemon/queue/holds.ts";
import { call, hang, httpError, say, scriptedModel, verdict } from "../../support/model.ts";
import { changed, outcomes, play, script } from "../../support/play.ts";
import { repository, until } from "../../support/scratch.ts";

const write = call("write", { path: "a.txt", content: "work" });
const hasWritten = ({ messages }) => messages.some(({ role }) => role === "tool");
const isProbe = ({ last }) => last.includes("Reply with the word OK");
const work = (request) => (hasWritten(request) ? say("Done") : write);

const holds = async (xone) => (await xone.call("daemon.status")).holds;
const idle = (xone) => until(async () => (await xone.call("daemon.status")).slots.used === 0);
const notices = (xone) => xone.log.match(/is held/g)?.length;

/** With no resume to spend, a task that was charged one would park. */
const start = (t, model, more = {}) =>
  play(t, {
    agent: "local",
    judge: "none",
    resumes: 0,
    agents: { local: model.agent(undefined, { retries: 0 }) },
    ...more,
  });

test("a usage limit with 30 tasks queued fails none: one hold, one notice, and the same threads go on at the reset, across a restart", async (t) => {
  let reset = null;
  const limited = () =>
    httpError(429, "You have reached your usage limit", { "retry-after-ms": `${reset - Date.now()}` });
  const model = await scriptedModel(t, (request) => {
    if (hasWritten(request)) reset ??= Date.now() + 3500;
    return hasWritten(request) && Date.now() < reset ? limited() : work(request);
  });
  const xone = await start(t, model);
  const project = repository({ "xone.toml": "checks = []\nparallel = 2\n" });
  await xone.call("queue.pause");
  await Promise.all(Array.from({ length: 30 }, () => xone.add(project)));
  await xone.call("queue.resume");
  await until(async () => (await holds(xone))[0]?.tasks === 30);

  const [hold, ...others] = await holds(xone);
  assert.deepEqual(
    [hold.agent, hold.code, hold.needsPerson, others, notices(xone)],
    ["local", "usage-limit", false, [], 1],
  );
  assert.ok(Math.abs(Date.parse(hold.until) - reset) < 1000);
  for (const { waiting } of await xone.call("task.list"))
    assert.deepEqual([waiting.code, waiting.until], ["usage-limit", hold.until]);
  assert.deepEqual(changed(await xone.get(1)), ["a.txt"]);

  const sent = model.requests.length;
  await xone.kill();
  await xone.start();
  await until(() => model.requests.length > sent);
  assert.ok(Date.now() >= reset && hasWritten(model.requests[sent]));
  await xone.settled(30);
  await idle(xone);
  assert.equal((await xone.call("daemon.status")).counts.done, 30);
  assert.deepEqual([outcomes(await xone.get(1)), await holds(xone)], [["limit", "completed"], []]);
});

test("a lost login holds its agent's tasks under one notice and spends no resume; others run, and resume releases them all", async (t) => {
  let loggedIn = false;
  const model = await scriptedModel(t, (request) => (loggedIn ? work(request) : httpError(401)));
  const xone = await start(t, model);
  for (let n = 0; n < 3; n++) await xone.add(repository());
  await until(async () => (await holds(xone))[0]?.tasks === 3);
  assert.equal((await xone.finish(repository(), script("touch a"), { agent: "actor" })).state, "done");

  const { waiting } = await xone.get(3);
  assert.deepEqual([waiting.code, waiting.needsPerson, notices(xone)], ["login", true, 1]);
  assert.ok(model.requests.length <= 2);
  loggedIn = true;
  await xone.call("queue.resume");
  for (const id of [1, 2, 3]) assert.equal((await xone.settled(id)).state, "done");
});

test("a provider that is down is probed, and its tasks go on once it answers", async (t) => {
  let up = false;
  const answer = (request) => (up ? (isProbe(request) ? say("OK") : work(request)) : httpError(503));
  const model = await scriptedModel(t, answer, { judge: answer });
  const xone = await start(t, model);
  const { id } = await xone.add(repository());
  await xone.when(id, ({ waiting }) => waiting?.code === "unavailable");
  up = true;
  const task = await xone.settled(id);
  assert.deepEqual(
    [task.state, outcomes(task), model.judgeRequests.filter(isProbe).length],
    ["done", ["error", "completed"], 1],
  );
});

test("with no server at the provider's address, tasks wait", async (t) => {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const base_url = `http://127.0.0.1:${server.address().port}/v1`;
  server.close();
  const local = { kind: "model", provider: "openai-compatible", model: "m", base_url, retries: 0 };
  const xone = await play(t, { agent: "local", resumes: 0, agents: { local } });
  const { waiting } = await xone.when(
    (await xone.add(repository())).id,
    ({ turns, state }) => turns[0] && state !== "running",
  );
  assert.deepEqual([waiting.code, waiting.until, waiting.needsPerson], ["unavailable", null, false]);
});

test("a task that alone breaks its provider parks, and does not hold the others for ever", async (t) => {
  const model = await scriptedModel(
    t,
    (request) => (request.text.includes("Poison") ? httpError(500) : work(request)),
    { judge: say("OK") },
  );
  const xone = await start(t, model, { concurrency: 1 });
  const project = repository();
  await xone.add(project, "Poison");
  await xone.add(project);
  // An edit of the config sends the probe at once.
  const probeNow = (repairs) => xone.configure({ ...xone.settings, repairs });
  await xone.when(1, ({ waiting }) => waiting?.code === "unavailable");
  probeNow(3);
  assert.equal((await xone.settled(1)).reason.code, "cut");
  probeNow(4);
  assert.equal((await xone.settled(2)).state, "done");
});

test("two turns in a row that stall with no output hold the agent, and give the resume back", async (t) => {
  const model = await scriptedModel(t, [hang(), hang(), httpError(400), write, say("Done")]);
  const xone = await start(t, model, { resumes: 1, stall_timeout: "1500ms" });
  const { id } = await xone.add(repository());
  assert.match((await xone.when(id, ({ waiting }) => waiting?.code === "unavailable")).waiting.message, /Two turns/);
  await xone.call("queue.resume");
  assert.deepEqual(outcomes(await xone.settled(id)), ["stall", "stall", "error", "completed"]);
});

test("a judge's usage limit holds the task, and afterwards only the judge is asked", async (t) => {
  const model = await scriptedModel(t, [], { judge: [httpError(402), verdict("pass")] });
  const xone = await start(t, model);
  const project = repository({ "xone.toml": `checks = ['${xone.cue.note("checked")}']` });
  const { id } = await xone.add(project, script("touch a"), { agent: "actor", judge: "local" });
  await xone.when(id, ({ waiting }) => waiting?.code === "usage-limit");
  await xone.call("queue.resume");
  const task = await xone.settled(id);
  assert.deepEqual([task.evidence.verdict, task.turns.length, xone.cue.lines("checked").length], ["pass", 1, 1]);
});

test("probes back off to ten minutes, and a reset that keeps moving does not make a busy loop", () => {
  const waits = (outage) => {
    let hold = null;
    return Array.from({ length: 7 }, () => {
      hold = strike("a", outage, "", hold, 0);
      return hold.dueAt / 1000;
    });
  };
  assert.deepEqual(waits({ code: "unavailable", until: null }), [5, 15, 45, 135, 405, 600, 600]);
  assert.deepEqual(waits({ code: "usage-limit", until: 1000 }), [1, 15, 45, 135, 200, 200, 200]);
});
