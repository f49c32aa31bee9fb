import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { draftOf, readDraft } from "../../../client/cli/preflight/draft.ts";
import { onTerminal } from "../../client/run.ts";
import { call, say, scriptedModel, verdict } from "../../support/model.ts";
import { play, refusal, script } from "../../support/play.ts";
import { connect } from "../../support/rpc.ts";
import { repository, scratch } from "../../support/scratch.ts";
import { shell, startXone } from "../../support/xone.ts";

const proposal = (id) => ({
  id,
  questions: [`Which colour for ${id}?`],
  brief: `Paint wall ${id}`,
  criteria: [`Wall ${id} is painted`],
});
const proposing = (...ids) => `\`\`\`json\n${JSON.stringify({ tasks: ids.map(proposal) })}\n\`\`\``;
const hasUsedTool = ({ messages }) => messages.some(({ role }) => role === "tool");

test("the agent reads and asks, the person accepts, edits or keeps, and worker and judge get the result", async (t) => {
  const usage = { input: 90, output: 10 };
  const reader = (request) => ({
    ...(hasUsedTool(request) ? say(proposing(1, 2, 3)) : call("read", { path: "README.md" })),
    usage,
  });
  const model = await scriptedModel(
    t,
    (request) => (hasUsedTool(request) ? say("Done") : call("write", { path: "a", content: "a" })),
    {
      judge: (request) => (request.text.includes("# Task 1\n") ? reader : verdict()),
    },
  );
  const xone = await startXone(t, { agents: { local: model.agent() } });
  const project = repository();
  await xone.call("queue.pause");
  for (const n of [1, 2, 3]) await xone.add(project, `do smth with no. ${n}`);

  const editor = join(scratch(), "editor");
  writeFileSync(
    editor,
    `#!/bin/sh\nprintf 'Sand it\\r\\n\\r\\n## criteria\\r\\n1. It is\\r\\n   smooth\\r\\n' > "$1"\n`,
    { mode: 0o755 },
  );
  const stdin = ["teal", "", "", "what", "e", "red", "k", "n", ""].join("\n");
  const { code, stdout } = await onTerminal(xone, ["preflight", "--ask", "--no-trial"], {
    stdin,
    env: { EDITOR: editor },
  });
  assert.equal(code, 0, stdout);
  assert.match(model.judgeRequests[1].last, /# Sample/);
  assert.equal(
    model.judgeRequests[0].tools.some((tool) => /write|edit|bash/.test(tool)),
    false,
  );

  const tasks = await xone.call("task.list");
  assert.deepEqual(
    tasks.map(({ originalBrief }) => originalBrief),
    [1, 2, 3].map((n) => `do smth with no. ${n}`),
  );
  assert.deepEqual(
    tasks.map(({ criteria }) => criteria),
    [["Wall 1 is painted"], ["It is smooth"], []],
  );
  assert.match(tasks[0].brief, /^Paint wall 1\n.*Which colour for 1\?\nA: teal$/s);
  assert.equal(tasks[1].brief, "Sand it");
  assert.match(tasks[2].brief, /^do smth with no\. 3\n.*A: red$/s);
  assert.equal((await xone.call("daemon.status")).today.tokens, 200);
  assert.deepEqual(
    tasks.map(({ spend }) => spend.tokens),
    [66, 66, 68],
  );

  assert.deepEqual((await xone.call("queue.preflight", { ask: true, trial: false })).proposals, []);
  await xone.call("queue.resume");
  assert.equal((await xone.settled(1)).state, "done");
  for (const { text } of [model.requests[0], model.judgeRequests[2]])
    assert.match(text, /A: teal.*Wall 1 is painted.*do smth/s);
});

test("no task starts while the person answers, and one that has begun cannot be refined", async (t) => {
  const reader = shell(`touch left; [ "$XONE_ROLE" = preflight ] && echo '${proposing(1, 2)}' || touch out`);
  const xone = await play(t, { agents: { reader } });
  await xone.add(repository(), script(xone.cue.hold("work")));
  await xone.cue.reached("work");
  await xone.call("queue.pause");
  await xone.add(repository(), "Work", { agent: "reader" });
  const person = await connect(xone.socket);
  const { proposals, findings } = await person.call("queue.preflight", { ask: true, wait: "0" });
  assert.deepEqual(
    proposals.map(({ id }) => id),
    [2],
  );
  assert.match(findings.find(({ subject }) => subject === "questions").message, /too late to ask about task 1/);
  await assert.rejects(person.call("task.refine", { id: 1, brief: "Other" }), refusal("illegal-state", /has begun/));

  await xone.call("queue.resume");
  assert.match((await xone.get(2)).waiting.message, /preflight/);
  await person.call("task.refine", { id: 2, brief: "Better" });
  person.socket.destroy();
  assert.equal((await xone.settled(2)).brief, "Better");
});

test("an answer that cannot be used, or a spent budget, proposes nothing and says why", async (t) => {
  const model = await scriptedModel(t, [], {
    judge: [say("I would rather not.", { usage: { input: 900, output: 100 } })],
  });
  const xone = await startXone(t, { budget: { day_tokens: 500 }, agents: { local: model.agent() } });
  await xone.add(repository(), "Work", { at: "in 5h" });
  const ask = async () => (await xone.cli(["preflight", "--ask", "--no-trial"])).stdout;
  assert.match(await ask(), /proposed nothing for task 1\. Its message does not end with the JSON/);
  assert.match(await ask(), /proposed nothing for task 1\. Today's budget is spent/);
  assert.deepEqual([model.judgeRequests.length, (await xone.get(1)).originalBrief], [1, null]);
});

test("a draft comes back from the editor as it went, and criteria are read as people type them", () => {
  const refined = { brief: "Do it\n\n## Criteria\n\n- of the brief's own", criteria: ["a - b", "-1 is refused"] };
  for (const each of [refined, { ...refined, criteria: [] }]) assert.deepEqual(readDraft(draftOf(each)), each);
  for (const list of ["* a\n* b", "a\n\nb", "- [ ] a\n-\n- [x] b", " 1) a\r\n 2) b"]) {
    assert.deepEqual(readDraft(`Do it\n### CRITERIA:\n${list}`), { brief: "Do it", criteria: ["a", "b"] });
  }
  assert.deepEqual(readDraft("Do it\n- now"), { brief: "Do it\n- now", criteria: [] });
});

test("a paused queue is offered to be resumed, but not past a fault, and a cap on unreviewed tasks is foreseen", async (t) => {
  const xone = await play(t, { max_unreviewed: 1 });
  await xone.call("queue.pause");
  const [sound, failing] = [repository(), repository({ "xone.toml": 'checks = ["false"]' })];
  for (const project of [sound, sound, failing]) await xone.add(project, "Work", { at: "in 5h" });
  const agree = () => onTerminal(xone, ["preflight", "--ask", "--no-trial"], { stdin: "y\n", columns: 200 });
  const isPaused = async () => (await xone.call("daemon.status")).paused;
  assert.deepEqual([(await agree()).code, await isPaused()], [1, true]);
  await xone.call("task.discard", { id: 3 });
  assert.match((await agree()).stdout, /max_unreviewed is 1, so the queue stops/);
  assert.equal(await isPaused(), false);
});
