import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { call, say, scriptedModel } from "../../support/model.ts";
import { changed, codes, fileOn, play, refusal, script } from "../../support/play.ts";
import { commit, git, repository } from "../../support/scratch.ts";
import { startXone } from "../../support/xone.ts";

test("rewinding adds a commit, and no point of the timeline is lost by going back", async (t) => {
  const write = (content) => call("write", { path: "a.txt", content });
  const model = await scriptedModel(t, [write("one"), write("two"), say("Done"), say("Seen")]);
  const xone = await startXone(t, { judge: "none", agents: { local: model.agent() } });
  const done = await xone.finish(repository());
  const { id, project } = done;
  const before = await xone.call("task.timeline", { id });
  assert.deepEqual(
    before.map(({ name }) => name),
    ["0", "1.1", "1.2", "1"],
  );

  const rewound = await xone.call("task.rewind", { id, to: "1.1" });
  assert.deepEqual(
    [rewound.state, rewound.evidence, rewound.caveats, fileOn(rewound, "a.txt")],
    ["parked", null, [], "one"],
  );
  assert.equal(git(project, "rev-parse", `${rewound.branch}^`), done.head);

  git(project, "reflog", "expire", "--expire=now", "--all");
  git(project, "gc", "-q", "--prune=now");
  assert.deepEqual((await xone.call("task.timeline", { id })).slice(0, -1), before);
  assert.match((await xone.call("task.diff", { id, from: "1.1", to: "1.2" })).patch, /^-one\n.*\n\+two/m);
  assert.equal(fileOn(await xone.call("task.rewind", { id, to: done.head.slice(0, 8) }), "a.txt"), "two");

  await xone.call("task.feedback", { id, text: "Look again" });
  await xone.settled(id);
  assert.match(model.requests.at(-1).last, /rewound the files.*a\.txt.*Look again/s);
});

test("a task's patch applies, with binary files and text that is not UTF-8", async (t) => {
  const xone = await play(t);
  const project = repository({ "old.txt": "the same text\n".repeat(9) });
  const work = script("mv old.txt new.txt", "printf 'caf\\351\\n' > latin.txt", "printf '\\0\\1' > blob");
  const { id, head } = await xone.finish(project, work);
  const { files, patch, encoding } = await xone.call("task.diff", { id, binary: true });
  assert.deepEqual(
    files.map(({ path, status, from, binary }) => [path, status, from, binary]),
    [
      ["blob", "added", null, true],
      ["latin.txt", "added", null, false],
      ["new.txt", "renamed", "old.txt", false],
    ],
  );
  execFileSync("git", ["apply", "--index"], { cwd: project, input: Buffer.from(patch, encoding) });
  assert.equal(git(project, "write-tree"), git(project, "rev-parse", `${head}^{tree}`));
});

test("a branch that is checked out is never moved, and the person's commits on it are built on", async (t) => {
  const xone = await play(t);
  const project = repository();
  const { id, branch } = await xone.finish(project, script("ls > seen-$XONE_TURN"));
  git(project, "switch", "-q", branch);
  const theirs = commit(project, { "by-hand": "" });
  await assert.rejects(xone.call("task.rewind", { id, to: 0 }), refusal("branch-in-use"));

  await xone.call("task.feedback", { id, text: "Go on" });
  const waiting = await xone.when(id, (task) => task.waiting?.code === "branch-in-use");
  assert.deepEqual(
    [waiting.turns.length, git(project, "rev-parse", branch), git(project, "status", "-s")],
    [1, theirs, ""],
  );

  git(project, "switch", "-q", "main");
  const task = await xone.settled(id);
  assert.equal(git(project, "rev-parse", `${branch}^`), theirs);
  assert.match(fileOn(task, "seen-2"), /by-hand/);
});

test("commits that the person adds during a turn are merged with it, or park the task if they conflict", async (t) => {
  const xone = await play(t);
  for (const [file, expected] of [
    ["other", "done"],
    ["same", "conflict"],
  ]) {
    const project = repository();
    const { id, branch } = await xone.finish(project, script("touch first"));
    await xone.call("task.feedback", { id, text: script("echo agent > same", xone.cue.hold(file)) });
    await xone.cue.reached(file);
    git(project, "switch", "-q", branch);
    const theirs = commit(project, { [file]: "person" });
    git(project, "switch", "-q", "main");
    xone.cue.release(file);

    const task = await xone.settled(id);
    assert.equal(task.reason?.code ?? task.state, expected);
    git(project, "merge-base", "--is-ancestor", theirs, branch);
    assert.equal(fileOn(task, "same", task.head), "agent");
  }
});

test("accepting by hand takes in the person's fix and carries a caveat", async (t) => {
  const xone = await play(t, { repairs: 0 });
  const project = repository({ "xone.toml": 'checks = ["false"]' });
  const { id, branch } = await xone.finish(project, script("touch a"));
  git(project, "switch", "-q", branch);
  const fix = commit(project, { b: "" });
  const task = await xone.call("task.accept", { id });
  assert.deepEqual([task.state, task.head, task.evidence, changed(task)], ["done", fix, null, ["a", "b"]]);
  assert.deepEqual(codes(task.caveats), ["accepted"]);
  assert.match(task.caveats[0].message, /base-failing/);
});
