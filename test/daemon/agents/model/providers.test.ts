import assert from "node:assert/strict";
import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { broken, call, outOfTokens, PROVIDERS, say, scriptedModel, together } from "../../../support/model.ts";
import { scratch, writeFiles } from "../../../support/scratch.ts";
import { agentFor, turnIn } from "./turn.ts";

const PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const longWrite = call("write", { path: "half.txt", content: "line\n".repeat(100) });

for (const provider of PROVIDERS) {
  test(`${provider}: a turn streams, counts its tokens, and is sent again in the next`, async (t) => {
    const model = await scriptedModel(t, [
      together(say("First a look.", { usage: { input: 100, output: 7 } }), call("read", { path: "README.md" })),
      together(call("write", { path: "a.txt", content: "one\n" }), call("read", { path: "missing" })),
      say("Finished. ".repeat(10)),
      say("Still finished."),
    ]);
    const agent = agentFor(model.agent(provider));
    const turn = turnIn();

    assert.deepEqual(await agent.runTurn(turn), { outcome: "completed", message: "Finished. ".repeat(10).trim() });
    assert.equal(readFileSync(join(turn.root, "a.txt"), "utf8"), "one\n");
    assert.ok(turn.eventsOf("text").length > 2);
    assert.deepEqual(turn.eventsOf("usage")[0], { type: "usage", input: 100, output: 7, cacheRead: 0, cacheWrite: 0 });
    assert.equal(turn.checkpoints, 1);

    await agent.runTurn(turn);
    assert.match(model.requests[3].text, /The brief.*# Sample.*Created a\.txt.*no such file.*Finished.*Continue\./s);
  });

  test(`${provider}: a stream that ends early or drops is a failure, and none of its calls runs`, async (t) => {
    const model = await scriptedModel(t, [
      broken(say("word ".repeat(99)), "eof"),
      broken(longWrite, "eof"),
      broken(longWrite),
    ]);
    const turn = turnIn();
    for (let fault = 0; fault < 3; fault++) {
      const result = await agentFor(model.agent(provider, { retries: 0 })).runTurn(turn);
      assert.deepEqual([result.outcome, result.cause], ["cut", "error"]);
    }
    assert.equal(model.requests.length, 3);
    assert.deepEqual(turn.eventsOf("tool-call"), []);
  });

  test(`${provider}: the output limit cuts the turn, runs no call, and is explained to the model`, async (t) => {
    const model = await scriptedModel(t, [outOfTokens(together(say("Writing it."), longWrite)), say("Done.")]);
    const agent = agentFor(model.agent(provider));
    const turn = turnIn();

    const result = await agent.runTurn(turn);
    assert.deepEqual([result.outcome, result.cause, result.message], ["cut", "limit", "Writing it."]);
    assert.equal(existsSync(join(turn.root, "half.txt")), false);
    await agent.runTurn(turn);
    assert.match(model.requests[1].text, /none of its tool calls ran/);
    assert.doesNotMatch(JSON.stringify(model.requests[1].body), /half\.txt/);
  });

  test(`${provider}: images and text attachments reach the model, known by content and not by name`, async (t) => {
    const folder = scratch();
    const files = { "shot.jpg": Buffer.from(PNG, "base64"), "log.png": "a stack trace", "core.bin": "\0\0" };
    writeFiles(folder, files);
    const attachments = Object.keys(files).map((name) => {
      return { name, path: join(folder, name), bytes: statSync(join(folder, name)).size };
    });
    const request = async () => ({ text: "See these.", attachments, carries: [] });
    const model = await scriptedModel(t, [say("Seen.")]);

    await agentFor(model.agent(provider)).runTurn(turnIn({}, { request, site: { readable: [folder] } }));
    const wire = JSON.stringify(model.requests[0].body);
    for (const expected of [PNG, "image/png", "a stack trace", "core.bin is neither text nor an image"]) {
      assert.ok(wire.includes(expected), expected);
    }
  });

  test(`${provider}: the key is the one given, and never one from the environment`, async (t) => {
    for (const name of ["ANTHROPIC_API_KEY", "OPENAI_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY"]) {
      process.env[name] = "ambient-key";
    }
    const model = await scriptedModel(t, say("Hello."));
    await agentFor(model.agent(provider), "given-key").runTurn(turnIn());
    await agentFor(model.agent(provider), null).runTurn(turnIn());

    const [given, none] = model.requests.map((request) => JSON.stringify(request.headers));
    assert.match(given, /given-key/);
    assert.doesNotMatch(given + none, /ambient-key/);
  });
}

test("each request starts with the one before, and Anthropic's are marked for the cache", async (t) => {
  const look = call("read", { path: "README.md" });
  const model = await scriptedModel(t, [look, look, say("Done.")]);
  await agentFor(model.agent("anthropic")).runTurn(turnIn());

  const [, second, third] = model.requests.map((request) => request.body);
  const unmarked = (value) => JSON.stringify(value, (key, part) => (key === "cache_control" ? undefined : part));
  assert.equal(unmarked({ ...third, messages: third.messages.slice(0, 3) }), unmarked(second));
  assert.deepEqual(third.system.at(-1).cache_control, { type: "ephemeral" });
  const marked = third.messages.map((message) => "cache_control" in message.content.at(-1));
  assert.deepEqual(marked, [false, false, true, false, true]);
});

test("reasoning is shown, and goes back to Anthropic with its signature", async (t) => {
  const thought = together(say("Looking.", { reasoning: "Where is it?" }), call("read", { path: "README.md" }));
  const model = await scriptedModel(t, [thought, say("Done.")]);
  const turn = turnIn();
  await agentFor(model.agent("anthropic")).runTurn(turn);

  assert.equal(turn.eventsOf("reasoning")[0].text, "Where is it?");
  const [block] = model.requests[1].body.messages[1].content;
  assert.deepEqual([block.type, block.thinking, Boolean(block.signature)], ["thinking", "Where is it?", true]);
});

test("a thread for OpenAI refers to nothing that OpenAI would have to store", async (t) => {
  const model = await scriptedModel(t, [together(say("Looking."), call("read", { path: "README.md" })), say("Done.")]);
  await agentFor(model.agent("openai")).runTurn(turnIn());

  assert.equal(model.requests[1].body.store, false);
  assert.doesNotMatch(JSON.stringify(model.requests[1].body), /item_reference/);
});
