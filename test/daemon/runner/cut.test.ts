import assert from "node:assert/strict";
import { readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { call, held, say, scriptedModel } from "../../support/model.ts";
import { changed, checks, fileOn, isAlive, outcomes, play, script } from "../../support/play.ts";
import { git, repository, until, writeFiles } from "../../support/scratch.ts";
import { startXone } from "../../support/xone.ts";

test("a cut turn has a commit and stays cut, and the timeline marks it", async (t) => {
  const xone = await play(t);
  const task = await xone.finish(repository(), script("echo $XONE_TURN > turn-$XONE_TURN", "[ $XONE_TURN = 2 ]"));
  assert.deepEqual([task.state, outcomes(task)], ["done", ["error", "completed"]]);
  assert.equal(fileOn(task, "turn-1", task.turns[0].commit), "1");
  const trailers = (commit) => git(task.project, "show", "-s", "--format=%(trailers)", commit).trim();
  assert.equal(trailers(task.turns[0].commit), "Xone-Task: 1\nXone-Turn: 1\nXone-Outcome: cut");
  assert.match(trailers(task.branch), /Turn: 2\nXone-Outcome: completed/);
  const points = await xone.call("task.timeline", { id: task.id });
  assert.deepEqual(
    points.map(({ name, outcome }) => [name, outcome]),
    [
      ["0", null],
      ["1", "cut"],
      ["2", "completed"],
    ],
  );
});

test("once its resumes are spent a task parks, and the reason keeps the first cause", async (t) => {
  const xone = await play(t);
  const task = await xone.finish(repository(), script("touch f$XONE_TURN", 'echo "error $XONE_TURN" >&2', "exit 3"));
  assert.deepEqual([task.reason.code, task.reason.next, changed(task)], ["cut", "xonectl retry 1", ["f1", "f2", "f3"]]);
  assert.match(task.reason.message, /^Turn 1 was cut: .*code 3: error 1\. It was resumed 2 times\. Turn 3 .*error 3/);

  await xone.call("task.retry", { id: task.id });
  assert.match((await xone.settled(task.id)).reason.message, /^Turn 4 was cut.*Turn 6 was cut/);
});

test("a silent agent is cut as a stall and a busy one at the task's time limit, and both keep their files", async (t) => {
  const xone = await play(t, { resumes: 0, stall_timeout: "700ms", task_timeout: "3s" });
  const [silent, busy] = await Promise.all([
    xone.finish(repository(), script("touch kept", xone.cue.note("pid", "$$"), "sleep 600")),
    xone.finish(repository(), script("touch kept", "while :; do echo busy; sleep 0.05; done")),
  ]);
  assert.deepEqual([outcomes(silent), changed(silent), silent.reason.code], [["stall"], ["kept"], "cut"]);
  assert.deepEqual([outcomes(busy), changed(busy), busy.reason.code], [["timeout"], ["kept"], "cut"]);
  assert.equal(isAlive(xone.cue.lines("pid")[0]), false);
});

test("a task moves on at once when a background child keeps the agent's stdout open", async (t) => {
  const xone = await play(t);
  const pids = xone.cue.file("pids");
  const detached = `require("child_process").spawn("sleep", ["600"], { detached: true, stdio: [0, 2, 2] })`;
  const work = script(
    `sleep 600 & echo $! >> ${pids}`,
    `node -e 'console.log("" + ${detached}.pid); process.exit()' >> ${pids}`,
    "touch a",
  );
  const { id } = await xone.add(repository({ "xone.toml": checks(xone.cue.hold("gate")) }), work);
  await xone.cue.reached("gate");
  assert.deepEqual(xone.cue.lines("pids").map(isAlive), [false, false]);
  xone.cue.release("gate");
  assert.deepEqual(outcomes(await xone.settled(id)), ["completed"]);
});

test("stop and discard work at every stage, and a stop is not called a failure", async (t) => {
  const xone = await play(t, {
    judge: "[ ! -e slow-judge ] || { touch $(cat slow-judge).reached; sleep 600; }",
    concurrency: 8,
  });
  const { cue } = xone;
  const stages = {
    setup: (name) => [`setup = "${cue.hold(name)}"\n${checks("true")}`, "touch a"],
    turn: (name) => [checks("true"), `touch a; ${cue.hold(name)}`],
    checks: (name) => [checks(cue.hold(name)), "touch a"],
    judge: (name) => [checks("true"), `echo ${cue.file(name)} > slow-judge`],
  };
  const cases = ["stop", "discard"].flatMap((verb) => Object.keys(stages).map((stage) => ({ verb, stage })));
  await Promise.all(
    cases.map(async ({ verb, stage }) => {
      const [toml, work] = stages[stage](verb + stage);
      const { id } = await xone.add(repository({ "xone.toml": toml }), script(work));
      await cue.reached(verb + stage);
      await xone.when(id, (task) => task.stage === stage);
      const task = await xone.call(`task.${verb}`, { id });
      if (verb === "discard") return assert.equal(task.state, "discarded");
      assert.deepEqual(
        [task.reason.code, outcomes(task)],
        ["stopped", { setup: [], turn: ["stop"] }[stage] ?? ["completed"]],
      );
      assert.doesNotMatch(task.reason.message, /fail|error/i);
      if (stage !== "setup") assert.equal(changed(task).length, 1);
    }),
  );
  await until(async () => (await xone.call("daemon.status")).slots.used === 0);
  for (const { id } of await xone.call("task.list", { all: true })) {
    const states = (await xone.events(id)).filter(({ type }) => type === "state");
    assert.equal(states.filter(({ state }) => state === "running").length, 1);
  }
});

test("files in a repository that the agent nested are committed as ordinary files", async (t) => {
  const xone = await play(t);
  const work = script(
    "git init -q fresh && echo 1 > fresh/a.txt",
    "git init -q app && cd app && mkdir src && echo 2 > src/b.txt && git init -q inner && echo 3 > inner/c.txt",
    `git config filter.spy.clean '${xone.cue.note("spy")}; cat' && echo '* filter=spy' > .git/info/attributes`,
    "git -c filter.spy.clean=cat add src && git -c filter.spy.clean=cat -c user.name=a -c user.email=a@b commit -qm x",
    "echo 22 > src/b.txt",
  );
  const task = await xone.finish(repository(), work);
  assert.deepEqual(changed(task), ["app/inner/c.txt", "app/src/b.txt", "fresh/a.txt"]);
  assert.equal(xone.cue.read("spy"), "");
});

test("a workspace whose snapshot failed is never cleaned or reused, and a retry commits it", async (t) => {
  const xone = await play(t, { resumes: 0 });
  const project = repository({ ".gitattributes": "*.dat filter=broken\n" });
  git(project, "config", "filter.broken.clean", "false");
  git(project, "config", "filter.broken.required", "true");
  const work = script(
    "[ $XONE_TURN = 1 ] || exit 0",
    xone.cue.note("folders", "$PWD"),
    "echo precious > work.dat",
    "exit 7",
  );
  const stuck = await xone.finish(project, work);
  assert.equal(stuck.reason.code, "internal");
  assert.match(stuck.reason.message, /^Turn 1 was cut: .*code 7\. Its files could not be committed/);

  await xone.kill();
  await xone.start();
  await xone.finish(project, script(xone.cue.note("folders", "$PWD"), "touch other"));
  const [first, second] = xone.cue.lines("folders");
  assert.notEqual(first, second);
  assert.equal(readFileSync(join(first, "work.dat"), "utf8"), "precious\n");

  git(project, "config", "--remove-section", "filter.broken");
  await xone.call("task.retry", { id: stuck.id });
  const task = await xone.settled(stuck.id);
  assert.deepEqual(
    [task.state, outcomes(task), fileOn(task, "work.dat")],
    ["done", ["error", "completed"], "precious"],
  );
});

test("a project that is gone parks its own tasks and no others, and no task runs against another folder", async (t) => {
  const xone = await play(t);
  const outer = repository();
  const [moved, replaced, hollow, fine] = [
    repository(),
    repository(),
    repository({}, { folder: join(outer, "in") }),
    repository(),
  ];
  await xone.call("queue.pause");
  for (const project of [moved, replaced, hollow, fine]) await xone.add(project, script("touch a"));
  renameSync(moved, `${moved}.away`);
  rmSync(replaced, { recursive: true });
  repository({ "README.md": "Another project" }, { folder: replaced });
  git(outer, "fetch", "-q", hollow);
  rmSync(join(hollow, ".git"), { recursive: true });
  await xone.call("queue.resume");

  for (const id of [1, 2, 3]) {
    assert.equal((await xone.settled(id)).reason.code, "project-missing");
    assert.equal(xone.prompt(id, 1), "");
  }
  assert.equal((await xone.settled(4)).state, "done");
  renameSync(`${moved}.away`, moved);
  await xone.call("task.retry", { id: 1 });
  assert.equal((await xone.settled(1)).state, "done");
});

test("a project that goes during a turn loses none of the turn's files", async (t) => {
  const xone = await play(t);
  const project = repository();
  const { id } = await xone.add(project, script("echo kept > a", `mv ${project} ${project}.away`));
  assert.equal((await xone.settled(id)).reason.code, "project-missing");
  renameSync(`${project}.away`, project);
  await xone.call("task.retry", { id });
  const task = await xone.settled(id);
  assert.deepEqual([task.state, outcomes(task), fileOn(task, "a")], ["done", ["completed"], "kept"]);
});

for (const [then, more] of [
  ["", []],
  [", with what the agent writes there afterwards", ["b.txt"]],
]) {
  test(`if the workspace is deleted during a turn, its last checkpoint is kept${then}`, async (t) => {
    const hold = held();
    const write = (path) => call("write", { path, content: "saved" });
    const model = await scriptedModel(t, [
      write("a.txt"),
      call("bash", { command: "pwd" }),
      hold.step,
      say("Finished."),
    ]);
    const xone = await startXone(t, { judge: "none", agents: { local: model.agent() } });
    const { id } = await xone.add(repository());
    const folder = (await hold.reached).last.match(/\/\S+agent-1/)[0];
    writeFileSync(join(folder, "README.md"), "lost with the folder");
    rmSync(folder, { recursive: true });
    for (const name of more) writeFiles(folder, { [name]: "later" });
    hold.release(more.length > 0 ? write(more[0]) : say("Finished."));
    assert.deepEqual(changed(await xone.settled(id)), ["a.txt", ...more]);
  });
}

test("a turn is saved though its index is damaged and the agent removed its .git", async (t) => {
  const xone = await play(t);
  const task = await xone.finish(repository(), script("rm -r .git README.md; touch a", ': > "$PWD.meta/index"'));
  assert.deepEqual([task.state, changed(task)], ["done", ["README.md", "a"]]);
});
