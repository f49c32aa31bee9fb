import assert from "node:assert/strict";
import { test } from "node:test";
import { fails, says, scriptedProgram, writes } from "../../../support/acp.ts";
import { changed, checks, outcomes, signals } from "../../../support/play.ts";
import { repository, until } from "../../../support/scratch.ts";
import { startXone } from "../../../support/xone.ts";

const start = (t, program) => startXone(t, { judge: "none", agents: { it: program.agent() } });

test("a key in the daemon's environment reaches no child of an agent that uses its login", async (t) => {
  const keys = { ANTHROPIC_API_KEY: "key-anthropic", OPENAI_API_KEY: "key-openai", WORK_KEY: "key-work" };
  const [subscribed, keyed] = [scriptedProgram([writes("a.txt")]), scriptedProgram([writes("a.txt")])];
  const agents = {
    subscribed: subscribed.agent({ preset: "claude" }),
    keyed: keyed.agent({ preset: "claude", api_key_env: "WORK_KEY" }),
  };
  const xone = await startXone(t, { judge: "none", agents }, keys);
  const cue = signals();
  const project = repository({ "xone.toml": checks(`env >> ${cue.file("env")}`) });
  for (const agent of Object.keys(agents)) assert.equal((await xone.finish(project, "Work", { agent })).state, "done");

  const keysOf = (program) => Object.entries(program.got("start")[0]).filter(([, value]) => value.startsWith("key-"));
  assert.deepEqual(keysOf(subscribed), []);
  assert.deepEqual(keysOf(keyed), [["ANTHROPIC_API_KEY", "key-work"]]);
  assert.match(cue.read("env"), /^PATH=/m);
  assert.doesNotMatch(cue.read("env"), /=key-/);
});

test("feedback after the agent has lost its thread starts a fresh one with a handover, and the transcript says so", async (t) => {
  const program = scriptedProgram([[...writes("a.txt"), says("Wrote it.")], writes("b.txt")]);
  const xone = await start(t, program);
  const { id } = await xone.finish(repository(), "The one brief");
  program.lose("session-1");
  await xone.call("task.feedback", { id, text: "Note alpha" });

  assert.deepEqual(changed(await xone.settled(id)), ["a.txt", "b.txt"]);
  assert.deepEqual(program.sessions(), ["session-1", "session-2"]);
  assert.match(program.texts()[1], /unattended.*remember nothing.*The one brief.*a\.txt.*Wrote it.*Note alpha/s);
  assert.match((await xone.events(id)).find(({ type }) => type === "notice").text, /fresh thread/);
});

test("a crash and a usage limit both keep the files and the thread, and feedback in doubt goes again", async (t) => {
  const limit = fails(-32003, "You've hit your usage limit. Try again in 2 hours.");
  const program = scriptedProgram([[...writes("a.txt"), { hang: true }], [limit], writes("b.txt")]);
  const xone = await start(t, program);
  const { id } = await xone.add(repository(), "The one brief");
  await until(async () => (await xone.events(id)).some(({ point }) => point?.kind === "checkpoint"));
  await xone.call("task.feedback", { id, text: "Note alpha" });
  await xone.kill();
  await xone.start();
  const { waiting } = await xone.when(id, (task) => task.waiting?.code === "usage-limit");
  assert.ok(Date.parse(waiting.until) > Date.now() + 7_000_000);
  await xone.call("queue.resume");

  const task = await xone.settled(id);
  assert.deepEqual(
    [outcomes(task), changed(task)],
    [
      ["crash", "limit", "completed"],
      ["a.txt", "b.txt"],
    ],
  );
  assert.deepEqual(program.sessions(), ["session-1", "session-1", "session-1"]);
  assert.equal(program.texts()[1], "Note alpha");
  assert.match(program.texts()[2], /^\(This is a possible repeat.*\nNote alpha$/);
});
