import assert from "node:assert/strict";
import { test } from "node:test";
import { classify } from "../../../../daemon/agents/model/failure.ts";
import { backoff } from "../../../../daemon/agents/model/retry.ts";
import { broken, httpError, say, scriptedModel } from "../../../support/model.ts";
import { until } from "../../../support/scratch.ts";
import { agentFor, turnIn } from "./turn.ts";

const NOW = Date.parse("2027-01-01T00:00:00Z");
const answer = (statusCode, message, more) => Object.assign(new Error(message), { statusCode, ...more });
const after = (value) => ({ responseHeaders: { "retry-after": value } });

test("a failure is classified by its status, its words and the wait that it asks for", () => {
  const cases = {
    passing: [
      new TypeError("terminated"),
      answer(200, "Failed to process successful response"),
      answer(529, "Overloaded"),
      answer(429, "Rate limit reached", after("20")),
      answer(429, "You exceeded your current quota", { responseBody: '{"quotaId": "RequestsPerMinute"}' }),
      { type: "overloaded_error", message: "Overloaded" },
      "a bare string",
    ],
    "usage-limit": [
      answer(429, "Rate limit reached", after("3600")),
      answer(429, "You exceeded your current quota", { responseBody: '{"code": "insufficient_quota"}' }),
      answer(429, "You exceeded your current quota", { responseBody: '{"quotaId": "RequestsPerDay"}' }),
      answer(400, "Your credit balance is too low"),
      answer(402, "Payment required"),
    ],
    login: [answer(401, "Unauthorized"), answer(403, "Forbidden"), answer(400, "API key not valid")],
    overflow: [
      answer(400, "prompt is too long: 210000 tokens > 200000 maximum"),
      answer(400, "The input token count exceeds the maximum number of tokens allowed"),
      answer(500, "the request exceeds the available context size"),
      answer(413, "Too large"),
      { code: "context_length_exceeded", message: "Shorten it" },
    ],
    fatal: [answer(404, "No such model"), answer(400, "Bad request"), { code: 422, message: "Unprocessable" }],
  };
  for (const [kind, errors] of Object.entries(cases)) {
    for (const error of errors) assert.equal(classify(error, NOW).kind, kind, error.message);
  }
});

test("the wait is read as seconds, as a date, as milliseconds, or from Gemini's body", () => {
  const waitOf = (more) => classify(answer(429, "Slow down", more), NOW).waitMs;
  assert.equal(waitOf(after("7")), 7000);
  assert.equal(waitOf(after("Fri, 01 Jan 2027 00:01:00 GMT")), 60_000);
  assert.equal(waitOf({ responseHeaders: { "retry-after": "1", "retry-after-ms": "250" } }), 250);
  assert.equal(waitOf({ responseBody: '{"retryDelay": "12.5s"}' }), 12_500);
  assert.equal(waitOf(after("soon")), null);
});

test("the backoff grows to a minute and no further", () => {
  assert.deepEqual(
    [1, 2, 3, 4, 5, 50].map((retry) => backoff(retry, 0) / 1000),
    [1, 3, 9, 27, 60, 60],
  );
  assert.equal(backoff(5, 1), 45_000);
});

test("a passing failure is tried again after the wait asked for, with a notice", async (t) => {
  const times = [];
  const timed = (step) => () => times.push(performance.now()) && step;
  const script = [broken(say("lost ".repeat(50))), httpError(429, "Slow down", { "retry-after": "0.3" }), say("Done.")];
  const model = await scriptedModel(t, script.map(timed));
  const turn = turnIn();

  assert.deepEqual(await agentFor(model.agent()).runTurn(turn), { outcome: "completed", message: "Done." });
  assert.ok(times[2] - times[1] >= 290);
  assert.match(turn.eventsOf("notice")[0].text, /failed: the stream broke \(other side closed\)\. Trying again/);
  assert.match(turn.eventsOf("notice")[1].text, /HTTP 429\): Slow down\. Trying again in 300ms \(2 of 5\)/);
  assert.doesNotMatch(JSON.stringify(turn.stored), /lost/);
});

test("once the retries are spent the turn is cut, in one line without the key", async (t) => {
  const model = await scriptedModel(
    t,
    httpError(500, "No route for dummy-key\n  at server.js:1", { "retry-after": "0" }),
  );
  const result = await agentFor(model.agent(undefined, { retries: 2 })).runTurn(turnIn());

  assert.equal(model.requests.length, 3);
  assert.deepEqual(
    [result.cause, result.detail],
    ["error", "The request to the model failed (HTTP 500): No route for [key]."],
  );
});

test("a refused key, a usage limit and a bad request are not tried again", async (t) => {
  const script = [
    httpError(401, "Wrong key dum***key"),
    httpError(429, "Later", { "retry-after": "9000" }),
    httpError(404, "No such model"),
  ];
  const model = await scriptedModel(t, script);
  const turn = turnIn();
  const details = [];
  for (const _ of script) details.push((await agentFor(model.agent()).runTurn(turn)).detail);

  assert.deepEqual(details, [
    "The provider refused the API key (HTTP 401).",
    "The provider's usage limit was reached (HTTP 429): Later.",
    "The provider refused the request (HTTP 404): No such model.",
  ]);
});

test("the wait before a retry is no stall, and can be aborted", async (t) => {
  const model = await scriptedModel(t, [httpError(503, "Down", { "retry-after": "240" })]);
  const turn = turnIn({}, { alive: t.mock.fn() });
  const running = agentFor(model.agent()).runTurn(turn);
  await until(() => turn.alive.mock.callCount() > 0);
  turn.abort();

  assert.equal((await running).outcome, "cut");
  assert.equal(model.requests.length, 1);
});
