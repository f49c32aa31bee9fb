import assert from "node:assert/strict";
import { test } from "node:test";
import { classify } from "../../../../daemon/agents/acp/failure.ts";
import { resetIn } from "../../../../daemon/agents/acp/reset.ts";
import { Retries } from "../../../../daemon/agents/acp/retries.ts";
import { ends, says, update, writes } from "../../../support/acp.ts";
import { cast } from "./turn.ts";

const NOW = Date.parse("2027-03-27T12:00:00Z");
const HOUR = 3_600_000;

test("an error is an outage only if every other task would meet it too", () => {
  const CASES = [
    [-32000, "Authentication required", undefined, "login"],
    [-32603, "Internal error: Invalid API key", { errorName: "APIError" }, "login"],
    [undefined, "unexpected status 401 Unauthorized", undefined, "login"],
    [-32603, "Internal error: API Error: Request rejected", { errorKind: "rate_limit" }, "usage-limit"],
    [429, "You have exhausted your daily quota on this model.", undefined, "usage-limit"],
    [undefined, "exceeded retry limit, last status: 429 Too Many Requests", undefined, "usage-limit"],
    [-32603, "Internal error: API Error: Connection refused", { errorKind: "server_error" }, "unavailable"],
    [500, "exception TypeError: fetch failed sending request", undefined, "unavailable"],
    [500, "Cannot read properties of undefined", undefined, "error"],
    [-32603, "Internal error", { details: "no rollout found for thread id 401-429-503" }, "error"],
    [-32603, "Internal error: OpenCode service failure", undefined, "error"],
    [-32603, "Internal error: Prompt is too long", "junk", "limit"],
  ];
  for (const [code, message, data, expected] of CASES) {
    const { cause, outage } = classify({ code, message, data }, NOW);
    assert.equal(outage?.code ?? cause, expected, message);
    assert.equal(cause, expected.endsWith("limit") ? "limit" : "error");
  }
});

test("the end of a usage limit is read from the error's data, and never lies in the past", () => {
  const until = (code, data) => classify({ code, message: "Try again in 3 hours", data }, NOW).outage.until;
  assert.equal(until(-32603, { errorKind: "rate_limit", rateLimit: { resetsAt: (NOW + HOUR) / 1000 } }), NOW + HOUR);
  assert.equal(until(-32003, { resetsAt: "2027-03-27T14:00:00Z" }), NOW + 2 * HOUR);
  assert.equal(until(-32003, { resetsAt: "2027-03-27T11:00:00Z" }), NOW + 3 * HOUR);
});

test("the end of a usage limit is read from words", () => {
  const CASES = [
    ["Try again in 1 day, 2 hours and 5 minutes.", "2027-03-28T14:05:00Z"],
    ["Your quota will reset after 1h30m15s.", "2027-03-27T13:30:15Z"],
    ["You've hit your limit · resets 3pm (Europe/Paris)", "2027-03-27T14:01:00Z"],
    // The clocks go forward in between.
    ["resets 9:30am (Europe/Paris)", "2027-03-28T07:31:00Z"],
    ["resets Apr 2, 12am (America/New_York)", "2027-04-02T04:01:00Z"],
    ["or try again at Mar 29th, 2027 3:10 PM.", new Date(2027, 2, 29, 15, 11).toISOString()],
    ["resets 11:58am (UTC)", null],
    ["resets 3pm (Nowhere/Land)", null],
    ["Try again in 200ms", null],
    ["Try again later.", null],
  ];
  for (const [words, time] of CASES) assert.equal(resetIn(words, NOW), time && Date.parse(time), words);
});

test("a worker that talks of limits, or whose tests print them, causes no hold", async () => {
  const text = "You've hit your usage limit. API Error: 429 Too Many Requests";
  const { run } = cast(
    [
      [{ stderr: `${text}\n` }, says(text)],
      [says(text), { stderr: text }, { exit: 1 }],
    ],
    {
      table: { preset: "opencode" },
    },
  );
  assert.equal((await run()).outcome, "completed");
  assert.equal((await run()).outage, undefined);
});

test("a prompt that ends at a limit, or with a refusal, is a cut turn and no outage", async () => {
  const { run } = cast(["max_tokens", "max_turn_requests", "refusal"].map((reason) => [ends(reason)]));
  for (const expected of ["limit", "limit", "error"]) {
    const { cause, outage } = await run();
    assert.deepEqual([cause, outage], [expected, undefined]);
  }
});

test("Codex's failure is found behind a normal end or a bare error, from what it says afterwards alone", async () => {
  const failed = update("session_info_update", { _meta: { codex: { threadStatus: { type: "systemError" } } } });
  const { run } = cast(
    [
      [failed, says("exceeded retry limit, last status: 429 Too Many Requests")],
      [failed, says("unexpected status 503"), { error: { code: -32603, message: "Internal error" } }],
      [says("I added the rate limit."), failed, says('{"error":{"message":"Bad request"}}')],
    ],
    { table: { preset: "codex" } },
  );
  assert.equal((await run()).outage.code, "usage-limit");
  assert.equal((await run()).detail, "The agent cannot reach its model: unexpected status 503");
  const { detail, outage } = await run();
  assert.deepEqual([detail, outage], ["The agent failed: Bad request", undefined]);
});

test("Gemini CLI's normal end without a last word is a cut", async () => {
  const { run } = cast([[says("Writing."), ...writes("a.txt")]], { table: { preset: "gemini" } });
  assert.match((await run()).detail, /empty or broken/);
});

test("OpenCode's silent wait for a quota is ended, on the word of its log", async () => {
  const stderr = `timestamp=0 level=ERROR message="stream error" small=false error.error="AI_APICallError: Usage limit reached"\n`;
  const { run } = cast([[{ stderr }, { hang: true }]], { table: { preset: "opencode" } });
  assert.equal((await run()).outage.code, "usage-limit");
});

test("retries that get no answer end in an outage, under one notice", async () => {
  const notices = [];
  const failure = await new Promise((giveUp) => {
    const retries = new Retries((text) => notices.push(text), giveUp, 20);
    retries.failed("Rate limit");
    retries.failed("The socket closed");
  });
  assert.deepEqual([failure.outage.code, notices.length], ["unavailable", 1]);
});
