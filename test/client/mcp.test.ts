import assert from "node:assert/strict";
import { test } from "node:test";
import { connectMcp } from "../support/mcp.ts";
import { play, script } from "../support/play.ts";
import { repository } from "../support/scratch.ts";

test("an agent adds, lists and reads tasks and gives feedback, also after the daemon restarts", async (t) => {
  const xone = await play(t);
  const project = repository();
  const mcp = await connectMcp(t, xone, project);
  const added = await mcp.json("add_task", { brief: script("[ $XONE_TURN != 1 ] || echo 'QUESTION: Which colour?'") });
  assert.deepEqual([added.id, added.project], [1, project]);
  await xone.settled(1);
  assert.match((await mcp.json("get_task", { id: 1 })).reason.message, /Which colour\?/);

  await xone.kill();
  await xone.start();
  await mcp.json("send_feedback", { id: 1, text: script("echo teal > colour") });
  await xone.settled(1);
  const { counts, tasks } = await mcp.json("list_tasks");
  assert.deepEqual([counts.done, tasks[0].state, tasks[0].caveats], [1, "done", ["no-judge"]]);
  assert.deepEqual((await mcp.json("get_task", { id: 1 })).evidence.checks, ["passed: true"]);
  assert.match(await mcp.text("get_diff", { id: 1 }), /^added colour \+1 -0\n.*^\+teal$/ms);
  assert.match(await mcp.text("get_log", { id: 1 }), /Which colour.*\[feedback\].*\[state\] done/s);
  await assert.rejects(mcp.text("get_task", { id: 9 }), /There is no task 9\.\nThe person's next step: xonectl ls/);
});

test("clients of the protocol's 2025 and 2026 revisions are both served", async (t) => {
  const xone = await play(t);
  for (const [mode, revision] of [
    ["legacy", /^2025-/],
    [{ pin: "2026-07-28" }, /^2026-07-28$/],
  ]) {
    const mcp = await connectMcp(t, xone, repository(), { versionNegotiation: { mode } });
    assert.match(mcp.client.getNegotiatedProtocolVersion(), revision);
    assert.deepEqual((await mcp.json("list_tasks")).tasks, []);
  }
});

test("an agent cannot accept, land, name a command or a file, or loosen the gate", async (t) => {
  const xone = await play(t);
  const mcp = await connectMcp(t, xone, repository());
  const { tools } = await mcp.client.listTools();
  const writers = tools.filter(({ annotations }) => !annotations.readOnlyHint);
  assert.deepEqual(
    writers.map(({ name, inputSchema }) => `${name}: ${Object.keys(inputSchema.properties).sort()}`),
    ["add_task: after,at,brief,onto,project,title", "send_feedback: id,text"],
  );
  const options = { check: ["true"], noCheck: true, judge: "none", agent: "actor", allowTestChanges: true, attach: [] };
  for (const [name, value] of Object.entries(options)) {
    await assert.rejects(mcp.text("add_task", { brief: "Work", [name]: value }), new RegExp(name));
  }
  await assert.rejects(mcp.text("task.accept", { id: 1 }), /not found/);
  assert.deepEqual(await xone.call("task.list"), []);
});

test("every answer fits a model's context, says what it left out, and the pages of a diff make the whole", async (t) => {
  const xone = await play(t);
  const mcp = await connectMcp(t, xone, repository());
  await mcp.json("add_task", { brief: `${script("seq 9000 > big", "seq 50000")}\n${"words ".repeat(20_000)}` });
  await xone.settled(1);
  const small = async (name, input) => {
    const text = await mcp.text(name, { id: 1, ...input });
    assert.ok(text.length < 17_000, `${name} gave ${text.length} characters`);
    return text;
  };
  assert.match(await small("get_task"), /more characters/);
  assert.match(await small("get_log"), /\[state\] done.*\n\[Events \d+ to \d+\.\]$/);
  assert.match(await small("get_log", { after: 0 }), /^\[state\] queued.*Go on with after \d+\.\]$/s);

  let whole = "";
  for (let offset = "0"; offset;) {
    const [page, next] = (await small("get_diff", { offset: Number(offset) })).split(/\n\[Of .* offset (\d+)\.\]$/);
    [whole, offset] = [whole + page, next];
  }
  assert.equal(whole, `added big +9000 -0\n\n${(await xone.call("task.diff", { id: 1 })).patch}`);
});
