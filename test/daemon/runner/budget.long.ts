import assert from "node:assert/strict";
import { test } from "node:test";
import { UserConfig } from "../../../daemon/config/user.ts";
import { dayOverrun, NOTHING, taskOverrun } from "../../../daemon/queue/budget.ts";
import { call, say, scriptedModel } from "../../support/model.ts";
import { changed, outcomes, play, script } from "../../support/play.ts";
import { repository } from "../../support/scratch.ts";

const usage = { input: 900, output: 100 };
const round = (n) => ({ ...call("write", { path: `${n}.txt`, content: "" }), usage });

test("a task that spends its tokens parks with the round that it paid for, and a retry gives the budget again", async (t) => {
  const model = await scriptedModel(t, [round(1), round(2), round(3), say("Done", { usage })]);
  const xone = await play(t, {
    agent: "local",
    judge: "none",
    budget: { task_tokens: 2000 },
    agents: { local: model.agent() },
  });
  const parked = await xone.finish(repository());
  assert.deepEqual(
    [parked.reason.code, outcomes(parked), changed(parked), model.requests.length],
    ["budget", ["limit"], ["1.txt", "2.txt"], 2],
  );
  assert.match(parked.reason.message, /task_tokens = 2000/);

  // Its last reply spends the budget again, and has nonetheless finished.
  await xone.call("task.retry", { id: parked.id });
  const { state, spend } = await xone.settled(parked.id);
  assert.deepEqual([state, spend.tokens], ["done", 4000]);
});

test("an unknown cost is unknown, never zero", async (t) => {
  const xone = await play(t);
  const { spend } = await xone.finish(repository(), script("echo Working; sleep 0.1; touch a"));
  assert.deepEqual([spend.tokens, spend.usd, spend.usdIsPartial, spend.ms >= 100], [null, null, true, true]);
  assert.deepEqual((await xone.call("daemon.status")).today, spend);
});

test("an agent's spent day holds its tasks until midnight, across a restart, and no other agent's", async (t) => {
  const model = await scriptedModel(t, [round(1), say("Done"), round(2), say("Done")]);
  const local = (day_tokens) => model.agent(undefined, { budget: { day_tokens } });
  const xone = await play(
    t,
    { agent: "local", judge: "none", resumes: 0, agents: { local: local(1000) } },
    { TZ: "Asia/Kolkata" },
  );
  const project = repository();
  await xone.add(project);
  await xone.add(project);
  await xone.when(1, ({ waiting }) => waiting?.code === "budget");
  await xone.kill();
  await xone.start();

  assert.equal((await xone.finish(project, script("touch a"), { agent: "actor" })).state, "done");
  const [hold] = (await xone.call("daemon.status")).holds;
  assert.deepEqual([hold.agent, hold.code, hold.tasks, hold.until.slice(11, 19)], ["local", "budget", 2, "18:30:00"]);
  xone.configure({ ...xone.settings, agents: { local: local(100_000) } });
  assert.deepEqual(outcomes(await xone.settled(1)), ["limit", "completed"]);
  assert.equal((await xone.settled(2)).state, "done");
});

test("the day's time cuts a turn that is under way, and keeps its work", async (t) => {
  const xone = await play(t, { resumes: 0, budget: { day_time: "400ms" } });
  const { id } = await xone.add(repository(), script("touch kept", "sleep 600"));
  const task = await xone.when(id, ({ waiting }) => waiting?.code === "budget");
  assert.deepEqual([outcomes(task), changed(task)], [["limit"], ["kept"]]);
});

test("dollars count against a task, against an agent's day, and against the day of all agents together", () => {
  const agent = (budget) => ({ kind: "command", command: ["true"], budget });
  const config = UserConfig.parse({
    budget: { task_usd: 2, day_usd: 10 },
    agents: { a: agent({ task_usd: 5, day_usd: 6 }), b: agent({}) },
  });
  const usd = (usd) => ({ ...NOTHING, usd });
  assert.deepEqual([taskOverrun(usd(3), "a", config), taskOverrun(usd(null), "b", config)], [null, null]);
  assert.match(taskOverrun(usd(3), "b", config), /task_usd = 2/);
  const held = (a, b) =>
    ["a", "b"].map((name) => dayOverrun(new Map(Object.entries({ a: usd(a), b: usd(b) })), name, config)?.agent);
  assert.deepEqual(
    [held(5, 4), held(6, 1), held(5, 5)],
    [
      [undefined, undefined],
      ["a", undefined],
      [null, null],
    ],
  );
});
