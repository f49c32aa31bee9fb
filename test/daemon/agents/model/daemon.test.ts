import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  broken,
  call,
  hang,
  held,
  httpError,
  outOfTokens,
  PROVIDERS,
  say,
  scriptedModel,
  together,
  verdict,
} from "../../../support/model.ts";
import { git, repository, scratch, until, writeFiles } from "../../../support/scratch.ts";
import { startXone } from "../../../support/xone.ts";

const write = (path, content = "kept\n") => call("write", { path, content });
const occurrences = (text, word) => text.split(word).length - 1;
const filesOn = (project, task) => git(project, "diff", "--name-only", "main", task.branch).split("\n");

async function start(t, script, { config, agent, provider, judge } = {}) {
  const model = await scriptedModel(t, script, { judge });
  const xone = await startXone(t, { agents: { local: model.agent(provider, agent) }, ...config }, model.env);
  return { model, xone, project: repository() };
}

for (const provider of PROVIDERS) {
  test(`${provider}: a task is worked on, judged at its commit, and done`, async (t) => {
    const edit = call("edit", { path: "README.md", old: "Sample", new: "Edited" });
    const script = [edit, call("bash", { command: "echo key=$SCRIPTED_KEY > env.txt" }), say("Done.")];
    const judge = [call("grep", { pattern: "Edited" }), verdict("pass")];
    const { model, xone, project } = await start(t, script, { provider, judge });
    const task = await xone.finish(project);

    assert.deepEqual([task.state, task.evidence?.verdict], ["done", "pass"], task.reason?.message);
    assert.equal(git(project, "show", `${task.branch}:env.txt`), "key=");
    assert.deepEqual(model.judgeRequests[0].tools, ["read", "grep", "glob"]);
    assert.match(model.judgeRequests[1].last, /README\.md:1:# Edited/);
    assert.equal(task.usage.output, 50);
  });
}

const CUTS = [
  ["a provider's error", "error", httpError(400)],
  ["a stream that ends early", "error", broken(say("word ".repeat(50)), "eof")],
  ["the output limit", "limit", outOfTokens(write("half.txt"))],
  ["the round limit", "limit", say("Summed up."), { agent: { max_rounds: 3 } }],
  ["nothing but keep-alives", "stall", hang(), { config: { stall_timeout: "1500ms" } }],
];
for (const [what, cause, step, { agent, config } = {}] of CUTS) {
  test(`a turn cut by ${what} keeps its files, and continuing sends its rounds`, async (t) => {
    const script = [call("read", { path: "README.md" }), write("a.txt"), step, say("Done.")];
    const { model, xone, project } = await start(t, script, {
      agent: { retries: 0, ...agent },
      config: { resumes: 0, ...config },
    });
    const parked = await xone.finish(project, "The one brief");

    assert.deepEqual([parked.reason?.code, parked.turns[0].outcome, parked.turns[0].cause], ["cut", "cut", cause]);
    assert.deepEqual(filesOn(project, parked), ["a.txt"]);
    await xone.call("task.retry", { id: parked.id });
    assert.equal((await xone.settled(parked.id)).state, "done");
    assert.match(model.requests[3].text, /The one brief.*# Sample.*Created a\.txt/s);
    assert.equal(occurrences(model.requests[3].text, "The one brief"), 1);
  });
}

test("after SIGKILL during a call, the files are kept and the call's result says that its effect is unknown", async (t) => {
  const begun = join(scratch(), "begun");
  const slow = call("bash", { command: `echo half > b.txt; touch ${begun}; sleep 600` });
  const { model, xone, project } = await start(t, [together(write("a.txt"), slow, write("c.txt")), say("Done.")], {
    provider: "anthropic",
  });
  const { id } = await xone.add(project);
  await until(() => existsSync(begun));
  await xone.kill();
  await xone.start();
  const task = await xone.settled(id);

  assert.deepEqual([task.state, task.turns[0].cause], ["done", "crash"]);
  assert.deepEqual(filesOn(project, task), ["a.txt", "b.txt"]);
  const [, calls, results] = model.requests[1].body.messages.map(({ content }) => content);
  assert.deepEqual(
    results.flatMap((part) => part.tool_use_id ?? []),
    calls.map((part) => part.id),
  );
  assert.match(results.map((part) => part.content).join(" | "), /^Created a\.txt\. \| .*is unknown.* \| .*did not run/);
});

test("feedback reaches the model in order and exactly once, during a turn, across a crash, and after it is done", async (t) => {
  const [first, second] = [held(), held()];
  const { model, xone, project } = await start(t, [
    first.step,
    second.step,
    say("Done."),
    write("b.txt"),
    say("Done."),
  ]);
  const { id } = await xone.add(project, "The one brief");
  const feedback = (text) => xone.call("task.feedback", { id, text });

  await first.reached;
  await feedback("Note alpha");
  first.release(write("a.txt"));
  assert.match((await second.reached).last, /Note alpha/);
  await feedback("Note beta");
  await xone.kill();
  second.release(say("Nobody hears this."));
  await xone.start();
  await xone.settled(id);
  await feedback("Note gamma");

  assert.equal((await xone.settled(id)).state, "done");
  assert.deepEqual(model.requests.at(-1).text.match(/The one brief|Note [a-z]+a\b/g), [
    "The one brief",
    "Note alpha",
    "Note beta",
    "Note gamma",
  ]);
});

test("an attachment is the copy made at add, is shown once, is listed again, and cannot be written", async (t) => {
  const folder = scratch();
  writeFiles(folder, { "spec.txt": "as it was at add" });
  const overwrite = async () => write((await xone.get(1)).attachments[0].path);
  const { model, xone, project } = await start(t, [overwrite, write("a.txt"), say("Done."), say("Done.")]);
  await xone.call("queue.pause");
  const { id } = await xone.add(project, "Follow it", { attach: [join(folder, "spec.txt")] });
  writeFiles(folder, { "spec.txt": "changed later" });
  await xone.call("queue.resume");
  await xone.settled(id);
  await xone.call("task.feedback", { id, text: "Look again" });
  await xone.settled(id);

  assert.match(model.requests[1].last, /leads outside the workspace/);
  assert.equal(occurrences(model.requests[3].text, "as it was at add"), 1);
  assert.match(model.requests[3].last, /Look again.*spec\.txt/s);
});

test("a write that failed is recorded as intent, and a task that changed nothing else parks", async (t) => {
  const { xone, project } = await start(
    t,
    [call("edit", { path: "README.md", old: "absent", new: "x" }), say("Fixed!")],
    { config: { repairs: 0 } },
  );
  const task = await xone.finish(project);

  assert.deepEqual(
    [task.reason?.code, task.turns[0].intents, task.turns[0].commit],
    ["no-changes", ["README.md"], null],
  );
});

test("each round that changes files is a checkpoint, and a stranded temporary file enters none", async (t) => {
  const strand = call("bash", { command: "echo half > .xone-tmp-0123456789ab; echo b > b.txt" });
  const { xone, project } = await start(t, [
    write("a.txt"),
    call("read", { path: "a.txt" }),
    strand,
    write("c.txt"),
    say("Done."),
  ]);
  const task = await xone.finish(project);

  const points = (await xone.call("task.timeline", { id: task.id })).filter(({ kind }) => kind === "checkpoint");
  const changed = points.map(({ commit }) => git(project, "diff", "--name-only", "main", commit));
  assert.deepEqual(changed, ["a.txt", "a.txt\nb.txt", "a.txt\nb.txt\nc.txt"]);
  assert.deepEqual(filesOn(project, task), ["a.txt", "b.txt", "c.txt"]);
});
