import assert from "node:assert/strict";
import { existsSync, statSync } from "node:fs";
import { test } from "node:test";
import { call, say, scriptedModel } from "../support/model.ts";
import { changed, play, refusal, script } from "../support/play.ts";
import { commit, git, repository } from "../support/scratch.ts";

const refsOf = ({ project, branch }) =>
  git(project, "for-each-ref", "--format=%(refname)", `refs/heads/${branch}`, `refs/${branch}/`);
const of = (kind, { items }) => items.filter((item) => item.kind === kind).map(({ task, kept }) => [task, kept]);

test("gc removes old discarded tasks, shows first what it would free, and keeps all work that was not discarded", async (t) => {
  const xone = await play(t, { resumes: 0 });
  const project = repository();
  const work = script("touch a .env", "yes output | head -c 3000000");
  const [gone, extended, done] = [
    await xone.finish(project, work),
    await xone.finish(project, script("touch b")),
    await xone.finish(project, script("touch c")),
  ];
  const parked = await xone.finish(project, script("touch d; false"));
  git(project, "switch", "-q", extended.branch);
  commit(project, { "by-hand": "" });
  git(project, "switch", "-q", "main");
  for (const { id } of [gone, extended]) await xone.call("task.discard", { id });

  await assert.rejects(xone.call("daemon.gc", { olderThan: "7" }), refusal("invalid"));
  assert.deepEqual(of("task", await xone.call("daemon.gc", { dryRun: true })), []);
  const plan = await xone.call("daemon.gc", { olderThan: "0", dryRun: true });
  assert.deepEqual(of("task", plan), [
    [gone.id, null],
    [extended.id, "Its branch has commits that xone did not make"],
  ]);
  assert.ok(plan.bytes > 3_000_000 && existsSync(gone.folder) && refsOf(gone));

  assert.deepEqual(await xone.call("daemon.gc", { olderThan: "0" }), plan);
  assert.deepEqual([existsSync(gone.folder), refsOf(gone)], [false, ""]);
  assert.ok(statSync(xone.store).size < 1_000_000);
  await assert.rejects(xone.get(gone.id), refusal("not-found"));
  git(project, "gc", "-q", "--prune=now");
  assert.deepEqual([extended, done, parked].map(changed), [["b", "by-hand"], ["c"], ["d"]]);
  assert.equal((await xone.finish(project, script("touch e"))).id, 5);
});

test("gc removes the checkpoints of a task only once its work is in its target", async (t) => {
  const model = await scriptedModel(t, [call("write", { path: "a", content: "" }), say("Done")]);
  const xone = await play(t, { agent: "local", judge: "none", agents: { local: model.agent() } });
  const task = await xone.finish(repository());
  assert.deepEqual(of("checkpoints", await xone.call("daemon.gc")), []);
  git(task.project, "merge", "-q", task.branch);
  assert.deepEqual(of("checkpoints", await xone.call("daemon.gc")), [[task.id, null]]);
  assert.doesNotMatch(refsOf(task), /checkpoints/);
  assert.deepEqual(
    (await xone.call("task.timeline", { id: task.id })).map(({ name }) => name),
    ["0", "1"],
  );
});

test("gc removes idle workspaces, but none in use and none that holds uncommitted work", async (t) => {
  const xone = await play(t);
  const note = xone.cue.note("folders", "$PWD");
  const broken = repository({ ".gitattributes": "*.dat filter=broken\n" });
  git(broken, "config", "filter.broken.clean", "false");
  git(broken, "config", "filter.broken.required", "true");
  await xone.finish(repository(), script(note, "touch a"));
  await xone.finish(broken, script(note, "echo precious > work.dat"));
  await xone.add(repository(), script(note, xone.cue.hold("turn")));
  await xone.cue.reached("turn");
  await xone.call("daemon.gc");
  assert.deepEqual(
    xone.cue.lines("folders").map((folder) => existsSync(folder)),
    [false, true, true],
  );
});

test("gc keeps a user's commit that only a task's refs hold, and names the withheld files that it deletes", async (t) => {
  const xone = await play(t);
  const project = repository();
  const { id, branch } = await xone.finish(project, script("echo $XONE_TURN | tee a .env"));
  git(project, "switch", "-q", branch);
  const userCommit = commit(project, { mine: "" });
  git(project, "switch", "-q", "main");
  await xone.call("task.feedback", { id, text: "Again" });
  await xone.settled(id);
  await xone.call("task.discard", { id });

  const collectGarbage = async () => (await xone.cli(["gc", "--older-than", "0", "--yes"])).stdout;
  assert.match(await collectGarbage(), new RegExp(`your commit\\s+${userCommit.slice(0, 12)}`));
  assert.notEqual(git(project, "for-each-ref", "--contains", userCommit), "");
  git(project, "branch", "mine", userCommit);
  assert.match(await collectGarbage(), /discarded task 1 includes what is in none of its commits: \.env/);
  assert.equal(git(project, "for-each-ref", "--format=%(refname)"), "refs/heads/main\nrefs/heads/mine");
});
