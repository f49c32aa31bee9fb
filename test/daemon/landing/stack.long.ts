import assert from "node:assert/strict";
import { test } from "node:test";
import { fill } from "../../bench/listing.ts";
import { isAlive, play, script } from "../../support/play.ts";
import { connect } from "../../support/rpc.ts";
import { commit, git, until } from "../../support/scratch.ts";
import { CHECK, causes, finishAll, idsOf, land, owned, stackOf, tipOf } from "./stage.ts";

const standings = ({ entries }) => entries.map((entry) => [entry.status, ...entry.with]);

test("the stack", async (t) => {
  const xone = await play(t, { concurrency: 4 });
  const { cue } = xone;

  await t.test("no tree is checked twice, by the gate, the stack and land together", async () => {
    const project = owned({ check: cue.note("runs", "$(echo *)") });
    const ids = await finishAll(xone, project, "touch a", "touch b");
    await stackOf(xone, project);
    assert.equal((await land(xone, ...ids)).landed.length, 2);
    assert.deepEqual(
      cue.lines("runs"),
      ["a", "b", "a b"].map((names) => `README.md ${names} shared.txt xone.toml`),
    );
  });

  await t.test("it is made unasked, is redone when the target moves, and reaches a read-only watcher", async () => {
    const project = owned();
    const watcher = await connect(xone.watchSocket);
    let received = "";
    watcher.socket.on("data", (text) => {
      received += text;
    });
    await watcher.call("stack.watch");
    await finishAll(xone, project, "touch left");
    await until(() => received.includes('"status":"ready"'));
    commit(project, { right: "" });
    await until(() => received.includes('"status":"fails"'));
    assert.deepEqual(standings(await stackOf(xone, project)), [["fails"]]);
    watcher.socket.destroy();
  });

  await t.test("it gives way to a task at once, and waits until a slot is free", async () => {
    const project = owned({ check: `if [ -e a -a -e b ]; then ${cue.note("pid", "$$")}; ${cue.hold("stack")}; fi` });
    await finishAll(xone, project, "touch a", "touch b");
    await xone.call("stack.get", { project });
    await cue.reached("stack");
    const { id } = await xone.add(project, script(cue.hold("turn"), "touch c"));
    await cue.reached("turn");
    await until(() => !isAlive(cue.lines("pid")[0]));
    assert.equal((await stackOf(xone, project)).state, "waiting");
    cue.release("stack");
    cue.release("turn");
    await xone.settled(id);
    assert.deepEqual(standings(await stackOf(xone, project)), [["ready"], ["ready"], ["ready"]]);
  });

  await t.test("a task's own check counts, though the tip fails it too", async () => {
    const project = owned();
    const own = await xone.finish(project, script("touch a"), { check: ["test -e a && ! test -e b"] });
    await finishAll(xone, project, "touch b");
    assert.deepEqual(standings(await stackOf(xone, project)), [["ready"], ["fails", own.id]]);
  });

  await t.test(
    "a tip that already fails is blamed on no task, and only one that may go without the check lands",
    async () => {
      const project = owned();
      const [strict] = await finishAll(xone, project, "touch a");
      const lenient = await xone.finish(project, script("touch b"), { allowBaseFailures: true });
      commit(project, { red: "" });
      const stack = await stackOf(xone, project);
      assert.deepEqual([standings(stack), stack.baseFailing], [[["unknown"], ["ready"]], [CHECK]]);
      assert.match(stack.fault, /tip of main already fails/);
      const result = await land(xone, strict, lenient.id);
      assert.deepEqual([idsOf(result.landed), causes(result)], [[lenient.id], [[strict, "fault", false]]]);
      assert.equal(result.landed[0].caveats.at(-1).code, "base-failing");
    },
  );

  await t.test("a merge, a squash and a cherry-pick by hand are noticed, and an undone merge is not", async () => {
    const project = owned();
    const ids = await finishAll(xone, project, "echo a > a", "echo two > shared.txt", "touch c", "touch d e");
    const [merged, squashed, picked, part] = await Promise.all(ids.map(xone.get));
    await xone.call("queue.pause");
    git(project, "merge", "-q", "--no-ff", "--no-edit", merged.branch);
    git(project, "merge", "--squash", squashed.branch);
    const squash = commit(project, {});
    commit(project, { "shared.txt": "changed again\n", d: "" });
    git(project, "cherry-pick", picked.head);
    const pick = tipOf(project);
    await xone.when(picked.id, ({ landed }) => landed);
    const now = await Promise.all(ids.map(xone.get));
    assert.deepEqual(
      now.map(({ landed }) => landed),
      [merged.head, squash, pick, null],
    );

    await xone.call("task.undo", { id: merged.id });
    await xone.call("task.accept", { id: merged.id });
    commit(project, { a: "another" });
    assert.deepEqual(idsOf((await stackOf(xone, project)).entries), [merged.id, part.id]);
  });

  await t.test("a task that takes back its predecessor's change is not thought to be merged already", async () => {
    await xone.call("queue.resume");
    const project = owned({ files: { list: "a\n\n\n\nz\n" } });
    const [first] = await finishAll(xone, project, "echo debug >> list; touch fix");
    const second = await xone.finish(project, script("git checkout HEAD~ list"), { after: first });
    commit(project, { list: "mine\n\n\n\nz\n" });
    assert.deepEqual(idsOf((await land(xone, second.id)).landed), [first, second.id]);
    assert.equal(git(project, "show", "main:list"), "mine\n\n\n\nz");
  });

  await t.test("a target that is gone is named", async () => {
    const project = owned();
    const [id] = await finishAll(xone, project, "touch a");
    git(project, "branch", "-m", "renamed");
    assert.equal((await stackOf(xone, project)).fault, "The branch main is gone.");
    assert.equal((await land(xone, id)).left[0].message, "The branch main is gone.");
  });
});

test("of a long backlog the first 200 are stacked, the rest are counted, and any of them can land", async (t) => {
  const xone = await play(t);
  const project = owned();
  await finishAll(xone, project, "touch a");
  await xone.call("queue.pause");
  await xone.kill();
  fill(xone, 1500);
  await xone.start();
  const { stacks, ready } = await xone.call("report.get", { limit: 1 });
  assert.deepEqual([stacks[0].entries.at(-1).id, stacks[0].more, ready.total], [200, 1300, 1500]);
  assert.deepEqual(idsOf((await land(xone, 1500)).landed), [1500]);
});
