import assert from "node:assert/strict";
import { test } from "node:test";
import Sqlite from "better-sqlite3";
import { questionIn } from "../../../daemon/agents/question.ts";
import { call, httpError, say, scriptedModel } from "../../support/model.ts";
import { changed, checks, judging, outcomes, play, script } from "../../support/play.ts";
import { repository } from "../../support/scratch.ts";

test("an agent without a thread is told so, and gets the brief, the feedback in order and what the branch holds", async (t) => {
  const xone = await play(t);
  const { id } = await xone.finish(repository(), script("echo $XONE_TURN > made.txt"));
  await xone.call("queue.pause");
  await Promise.all(["First note", "Second note"].map((text) => xone.call("task.feedback", { id, text })));
  await xone.call("queue.resume");
  assert.equal((await xone.settled(id)).state, "done");
  assert.match(xone.prompt(id, 2), /remember nothing.*Scripted work.*made\.txt \(added.*First note.*Second note/s);
  assert.doesNotMatch(xone.prompt(id, 2), /repeat/);
});

test("feedback whose delivery is unknown is sent again, marked as a possible repeat", async (t) => {
  const xone = await play(t);
  const { id } = await xone.finish(
    repository(),
    script("touch a", `[ $XONE_TURN != 2 ] || { ${xone.cue.hold("turn")}; }`),
  );
  await xone.call("task.feedback", { id, text: "Rename it" });
  await xone.cue.reached("turn");
  await xone.kill();
  await xone.start();
  assert.deepEqual(outcomes(await xone.settled(id)), ["completed", "crash", "completed"]);
  assert.match(xone.prompt(id, 3), /possible repeat.*\s+Rename it/);

  await xone.call("task.feedback", { id, text: "And more" });
  await xone.settled(id);
  assert.match(xone.prompt(id, 4), /Earlier feedback.*\s+Rename it/);
  assert.doesNotMatch(xone.prompt(id, 4), /possible repeat/);
});

test("feedback for a running task is delivered before the task can be done", async (t) => {
  const xone = await play(t);
  const { cue } = xone;
  for (const [stage, toml, work] of [
    ["turn", checks("true"), cue.hold("turn")],
    ["gate", checks(cue.hold("gate")), "true"],
  ]) {
    const { id } = await xone.add(repository({ "xone.toml": toml }), script("touch a", work));
    await cue.reached(stage);
    await xone.call("task.feedback", { id, text: script("touch b") });
    cue.release(stage);
    const task = await xone.settled(id);
    assert.deepEqual([task.state, changed(task), task.evidence.commit], ["done", ["a", "b"], task.head]);
    assert.equal((await xone.events(id)).filter(({ state }) => state === "done").length, 1);
  }
});

test("a question parks the task and is quoted; nobody answers it and the judge is not called", async (t) => {
  const xone = await play(t, { judge: judging("pass") });
  const ask = "[ $XONE_TURN = 3 ] || echo 'QUESTION: Should /api/users be paged?'";
  const { id, reason, ...task } = await xone.finish(repository(), script("touch draft", ask));
  assert.deepEqual([reason.code, reason.next, changed(task)], ["question", 'xonectl feedback 1 "…"', ["draft"]]);
  assert.match(reason.message, /Should \/api\/users be paged\?/);

  await xone.call("task.retry", { id });
  assert.equal((await xone.settled(id)).reason.code, "question");
  assert.match(xone.prompt(id, 2), /gave no answer/);
  assert.equal(xone.cue.read("judged"), "");

  await xone.call("task.feedback", { id, text: "Yes, by 50" });
  assert.equal((await xone.settled(id)).state, "done");
  assert.match(xone.prompt(id, 3), /> QUESTION: Should.*Yes, by 50/s);
});

test("only a message that ends with a question asks one", () => {
  for (const [message, question] of [
    ["Done so far.\n\nQUESTION: Which one?", "Which one?"],
    ["**QUESTION:** Which one?\r\n- this\r\n- that", "Which one?\n- this\n- that"],
    ["QUESTION: Should the parser\naccept tabs?", "Should the parser\naccept tabs?"],
    ["QUESTION:\nPick a name. Any will do.", "Pick a name. Any will do."],
    ["QUESTION: Which one?\nNever mind, I found it and finished.", null],
    ['I could have ended with "QUESTION: why?"', null],
    ["```\nQUESTION: an example?\n```", null],
  ]) {
    assert.equal(questionIn(message), question, message);
  }
});

test("a reason says truthfully whether a retry continues the thread, and a thread nobody can reach is deleted", async (t) => {
  const fail = httpError(400);
  const model = await scriptedModel(t, [call("write", { path: "a", content: "MARK" }), fail, fail, fail, say("Done")]);
  const xone = await play(t, { resumes: 0, agents: { local: model.agent() } });
  const sqlite = new Sqlite(xone.store, { readonly: true });
  t.after(() => sqlite.close());
  const entries = () => sqlite.prepare("SELECT count(*) FROM threads").pluck().get();
  const retry = async (params) => xone.settled((await xone.call("task.retry", { id: 1, ...params })).id);

  const { id, reason } = await xone.finish(repository(), script("exit 1"), { agent: "local" });
  assert.match(reason.message, /retry continues the same thread/);
  await retry();
  assert.ok(model.requests[2].messages.some(({ role }) => role === "tool"));

  await retry({ fresh: true });
  assert.ok(model.requests[3].messages.every(({ role }) => role !== "tool"));
  assert.match(model.requests[3].last, /remember nothing/);

  // The person may yet change the agent back, so the thread stays until another agent has taken a turn.
  assert.match((await xone.call("task.edit", { id, agent: "actor" })).reason.message, /afresh/);
  assert.ok(entries() > 0);
  assert.match((await retry()).reason.message, /afresh/);
  assert.equal(entries(), 0);
});
