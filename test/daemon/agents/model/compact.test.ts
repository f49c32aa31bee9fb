import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { call, httpError, say, scriptedModel } from "../../../support/model.ts";
import { agentFor, turnIn } from "./turn.ts";

const files = { "big.txt": "Some words on a line.\n".repeat(100) };
const look = call("read", { path: "big.txt" });
const tooLong = httpError(400, "This model's maximum context length is 8192 tokens");

test("near the window's end old rounds become a summary; the brief, the feedback and whole rounds stay", async (t) => {
  const model = await scriptedModel(t, [...Array(24).fill(look), say("Done.")]);
  const waiting = [{ text: "The feedback.", attachments: [], carries: [1] }];
  const turn = turnIn(files, { lateFeedback: async () => waiting.shift() ?? null });

  assert.equal((await agentFor(model.agent(undefined, { context_window: 8000 })).runTurn(turn)).outcome, "completed");
  assert.ok(model.summaryRequests.length >= 2);
  assert.match(model.summaryRequests[1].text, /Scripted summary/);
  assert.match(model.requests.at(-1).text, /The brief\.\nThe feedback\.\n.*Scripted summary\..*Some words/s);
  for (const { body, messages } of [...model.requests, ...model.summaryRequests]) {
    assert.ok(JSON.stringify(body).length / 4 < 8000);
    const calls = messages.flatMap((message) => message.tool_calls ?? []).map(({ id }) => id);
    assert.deepEqual(
      messages.flatMap((message) => message.tool_call_id ?? []),
      calls,
    );
  }
  assert.doesNotMatch(JSON.stringify(turn.eventsOf("text")), /Scripted summary/);
  assert.match(turn.eventsOf("notice")[0].text, /^Compacted the thread/);
});

test("an overflow compacts the thread and asks again, with a shorter record if that overflows too", async (t) => {
  const model = await scriptedModel(t, [look, look, look, tooLong, say("Done.")], {
    summary: [tooLong, say("Short.")],
  });

  assert.equal((await agentFor(model.agent()).runTurn(turnIn(files))).outcome, "completed");
  assert.ok(model.summaryRequests[1].text.length < model.summaryRequests[0].text.length);
  assert.match(model.requests[4].text, /The brief\..*Short\./s);
  assert.doesNotMatch(model.requests[4].text, /Some words/);
});

test("a compaction that fails cuts the turn and leaves the thread whole", async (t) => {
  const model = await scriptedModel(t, [look, look, tooLong], { summary: say("") });
  const turn = turnIn(files);

  assert.match((await agentFor(model.agent()).runTurn(turn)).detail, /could not be compacted/);
  assert.deepEqual(
    turn.stored.map(({ kind }) => kind),
    ["pinned", "round", "round"],
  );
});

test("a brief that alone overflows the window cuts the turn by a limit", async (t) => {
  const model = await scriptedModel(t, tooLong);
  const result = await agentFor(model.agent()).runTurn(turnIn());

  assert.deepEqual([result.cause, model.requests.length], ["limit", 1]);
  assert.match(result.detail, /does not fit the model's context window/);
});

test("an image that the model refuses is dropped from the thread, with a notice", async (t) => {
  const model = await scriptedModel(t, [httpError(400, "This model does not support image input"), say("Done.")]);
  const turn = turnIn();
  const path = join(turn.root, "shot.gif");
  writeFileSync(path, "GIF89a");
  turn.request = async () => ({ text: "See it.", attachments: [{ name: "shot.gif", path, bytes: 6 }], carries: [] });

  assert.equal((await agentFor(model.agent()).runTurn(turn)).outcome, "completed");
  assert.deepEqual(
    model.requests.map(({ body }) => JSON.stringify(body).includes("image/gif")),
    [true, false],
  );
  assert.match(turn.eventsOf("notice")[0].text, /without the attached images/);
});
