import assert from "node:assert/strict";
import { test } from "node:test";
import { ends, says, update, writes } from "../../../support/acp.ts";
import { cast } from "./turn.ts";

const call = (fields) => update("tool_call", { toolCallId: "1", ...fields });
const change = (fields) => update("tool_call_update", { toolCallId: "1", ...fields });
const costs = (amount, currency = "USD") => update("usage_update", { used: 1, size: 9, cost: { amount, currency } });

test("text, reasoning, plans and calls enter the transcript, and the message is the last one", async () => {
  const { turn, run } = cast([
    [
      update("agent_thought_chunk", { content: { type: "text", text: "Hm." } }),
      says("QUESTION: not my last word"),
      update("plan", { entries: [{ content: "Write", status: "in_progress", priority: "low" }] }),
      call({ title: "Preparing", kind: "edit", status: "pending", rawInput: {} }),
      change({ rawInput: { path: "a" }, content: [{ type: "diff", path: "src/a.txt", oldText: "a", newText: "b" }] }),
      change({ status: "completed", content: [{ type: "content", content: { type: "text", text: "Written" } }] }),
      change({ status: "completed" }),
      says("Earlier.", "m1"),
      says("All ", "m2"),
      says("done.", "m2"),
    ],
  ]);

  assert.deepEqual(await run(), { outcome: "completed", message: "All done." });
  assert.deepEqual(turn.events, [
    { type: "reasoning", text: "Hm." },
    { type: "text", text: "QUESTION: not my last word" },
    { type: "plan", steps: [{ text: "Write", status: "in-progress" }] },
    { type: "tool-call", callId: "1", tool: "edit", title: "src/a.txt", writes: "src/a.txt", preview: "-a\n+b" },
    { type: "tool-result", callId: "1", ok: true, text: "Written" },
    ...["Earlier.", "\n\nAll ", "done."].map((text) => ({ type: "text", text })),
  ]);
});

test("a call that may have changed files is followed by a checkpoint, and a read is not", async () => {
  const { turn, run } = cast([[call({ title: "Read", kind: "read", status: "completed" })], writes("a.txt")]);
  await run();
  assert.equal(turn.checkpoints, 0);
  await run();
  assert.equal(turn.checkpoints, 1);
});

test("a command's output is joined from its pieces, and a call that never ends gets a result", async () => {
  const prints = (data) => change({ _meta: { terminal_output_delta: { data } } });
  const { turn, run } = cast([
    [
      ...[call({ title: "make", kind: "execute" }), prints("one\n"), prints("two\n"), change({ status: "failed" })],
      call({ toolCallId: "2", title: "Outside", kind: "edit", locations: [{ path: "/elsewhere/a" }] }),
    ],
  ]);
  await run();

  const results = turn.eventsOf("tool-result").map(({ ok, text }) => `${ok} ${text}`);
  assert.deepEqual(results, ["false one\ntwo\n", "false The agent reported no result."]);
  assert.equal(turn.eventsOf("tool-call")[1].writes, undefined);
});

test("cost is the rise of the session's total, across turns, and an unknown figure is never zero", async () => {
  const nothing = { inputTokens: 0, outputTokens: 0, totalTokens: 0 };
  const usage = { inputTokens: 10, outputTokens: 5, thoughtTokens: 2, cachedReadTokens: 100, totalTokens: 117 };
  const { turn, run } = cast([
    [costs(0), costs(7, "EUR"), ends("end_turn", nothing)],
    [costs(0.1), costs(0.1), costs(0.3), ends("end_turn", usage)],
    [costs(0.7)],
  ]);
  await run();
  assert.deepEqual(turn.events, []);
  await run();
  await run();

  assert.deepEqual(
    turn.eventsOf("cost").map(({ usd }) => usd),
    [0.1, 0.2, 0.4],
  );
  assert.deepEqual(turn.eventsOf("usage"), [{ type: "usage", input: 10, output: 7, cacheRead: 100, cacheWrite: 0 }]);
});
