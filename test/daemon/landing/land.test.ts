import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { checks, codes, play, refusal, script } from "../../support/play.ts";
import { commit, git, scratch, until, writeFiles } from "../../support/scratch.ts";
import { shell } from "../../support/xone.ts";
import { belongings, CHECK, causes, filesOn, finishAll, idsOf, land, owned, stackOf, tipOf } from "./stage.ts";

test("five done tasks, with a conflict and a pair that fails only together, reach a green target and the dirty checkout stays intact", async (t) => {
  const work = `if grep -q '^<<<<<<<' shared.txt; then echo 'two three' > shared.txt
    elif [ $XONE_TURN = 2 ]; then mv right mended
    else case $XONE_TASK in 1) echo two > shared.txt;; 2) touch left;; 3) echo three > shared.txt;; 4) touch right;; 5) touch other;; esac; fi`;
  const xone = await play(t, { agents: { actor: shell(work) } });
  const project = owned({ files: { "staged.txt": "a\n", "unstaged.txt": "a\n", ".gitignore": "ignored\n" } });
  writeFiles(project, { "staged.txt": "stashed\n" });
  git(project, "stash");
  writeFiles(project, { "staged.txt": "staged\r\n", "new.txt": "new" });
  git(project, "add", "-A");
  writeFiles(project, { "staged.txt": "and more", "unstaged.txt": "b\n", untracked: "c", ignored: "d" });
  const [before, status] = [belongings(project), git(project, "status", "--porcelain", "--ignored")];

  await finishAll(xone, project, "", "", "", "", "");
  const { stdout } = await xone.cli(["stack"]);
  assert.match(
    stdout,
    /1, 2 and 5 land together and pass\.\n.*3 conflicts with 1 in shared.txt\.\n.*4 passes alone and fails with 2/,
  );
  assert.deepEqual(belongings(project), before, "The stack touches nothing");

  const first = await xone.cli(["land", "--all", "--json"]);
  const result = JSON.parse(first.stdout);
  assert.deepEqual([first.code, idsOf(result.landed)], [1, [1, 2, 5]]);
  assert.deepEqual(causes(result), [
    [3, "conflict", true],
    [4, "fails", true],
  ]);
  const redone = [await xone.settled(3), await xone.settled(4)];
  assert.deepEqual(
    redone.map(({ state, turns }) => [state, turns.at(-1).purpose]),
    [
      ["done", "merge"],
      ["done", "repair"],
    ],
  );
  assert.equal((await xone.cli(["land", "--all"])).code, 0);

  const log = git(project, "log", "--reverse", "--format=%s by %an, %cn").split("\n").slice(1);
  assert.deepEqual(
    log,
    [1, 2, 5, 3, 4].map((n) => `Work ${n} by Owner, Owner`),
  );
  for (const { landed } of await xone.call("task.list", {}))
    git(project, "merge-base", "--is-ancestor", landed, "main");
  execFileSync("sh", ["-c", CHECK], { cwd: project });
  const after = belongings(project);
  assert.deepEqual(after.files, { ...before.files, "shared.txt": "two three\n", left: "", mended: "", other: "" });
  assert.deepEqual(
    before.index.filter((entry) => !after.index.includes(entry)).map((entry) => entry.split("\t")[1]),
    ["shared.txt"],
  );
  assert.equal(git(project, "status", "--porcelain", "--ignored"), status);
  assert.equal(git(project, "show", "stash:staged.txt"), "stashed");
});

test("landing", async (t) => {
  const xone = await play(t, { concurrency: 4 });

  await t.test(
    "local edits, deletions, untracked and ignored files in the way are named and kept, and the rest lands",
    async () => {
      const project = owned({ files: { gone: "a\n" } });
      const ids = await finishAll(
        xone,
        project,
        "echo b > shared.txt",
        "echo b > gone",
        "mkdir 'a é'; touch 'a é/b'",
        "touch secret",
        "echo b > folder",
        "touch free",
      );
      writeFiles(project, { "folder/staged": "mine" });
      git(project, "add", "folder");
      git(project, "config", "branch.main.mergeOptions", "--strategy=ours");
      git(project, "config", "merge.autoStash", "true");
      writeFiles(project, { "shared.txt": "mine", "a é": "mine", secret: "mine", ".git/info/exclude": "secret" });
      rmSync(join(project, "gone"));
      const { files } = belongings(project);
      const result = await land(xone, ...ids);
      assert.deepEqual(idsOf(result.landed), [ids[5]]);
      assert.deepEqual(
        result.left.map(({ code, message }) => [code, message.split(": ")[1]]),
        ["shared.txt.", "gone.", "a é.", "secret.", "folder/staged."].map((name) => ["checkout", name]),
      );
      assert.deepEqual(belongings(project).files, { ...files, free: "" });
      assert.equal((await xone.get(ids[0])).state, "done");
    },
  );

  await t.test(
    "a target moves where it is checked out, or as a ref alone, and a sparse checkout stays sparse",
    async () => {
      const project = owned({ files: { "far/file": "a\n" } });
      const [first, second] = await finishAll(xone, project, "touch a", "touch b; echo b > far/file");
      git(project, "switch", "-qc", "elsewhere");
      await land(xone, first);
      const linked = join(scratch(), "linked");
      git(project, "worktree", "add", "-q", linked, "main");
      git(linked, "sparse-checkout", "set", "near");
      await land(xone, second);
      assert.deepEqual(
        ["a", "b", "far"].map((name) => existsSync(join(linked, name))),
        [true, true, false],
      );
      assert.deepEqual([existsSync(join(project, "a")), git(linked, "status", "--porcelain")], [false, ""]);
    },
  );

  await t.test(
    "a target that moves during the checks is merged and checked again, and commands still reach the tasks",
    async () => {
      const { cue } = xone;
      const project = owned({
        check: `if [ -e a -a -e b ]; then ${cue.hold("both")}; fi; ${cue.note("seen", "$(echo *)")}`,
      });
      const [a, b, c] = await finishAll(xone, project, "touch a", "touch b", "touch c");
      const landing = land(xone, a, b, c);
      await cue.reached("both");
      const mine = commit(project, { mine: "" });
      await xone.call("task.discard", { id: c });
      cue.release("both");
      assert.deepEqual(causes(await landing), [[c, "changed", false]]);
      assert.equal(git(project, "rev-parse", "main~2"), mine);
      assert.equal(cue.lines("seen").at(-1), filesOn(project).join(" "));
    },
  );

  await t.test("while its target is being moved, a task takes no command", async () => {
    const project = owned({ files: { ".gitattributes": "a filter=slow\n" } });
    const [id] = await finishAll(xone, project, "echo a > a");
    const isInCheckout = '[ "$GIT_REFLOG_ACTION" = xone ]';
    git(project, "config", "filter.slow.smudge", `if ${isInCheckout}; then ${xone.cue.hold("smudge")}; fi; cat`);
    const landing = land(xone, id);
    await xone.cue.reached("smudge");
    await assert.rejects(xone.call("task.discard", { id }), refusal("illegal-state", /being landed/));
    xone.cue.release("smudge");
    assert.deepEqual(idsOf((await landing).landed), [id]);
  });

  await t.test("a conflict with a moved target goes to the agent and costs no repair", async () => {
    xone.configure({
      ...xone.settings,
      repairs: 0,
      agents: { ...xone.settings.agents, writer: shell("echo $XONE_TURN > shared.txt") },
    });
    const project = owned();
    const { id } = await xone.finish(project, "Write", { agent: "writer" });
    commit(project, { "shared.txt": "mine\n" });
    assert.match((await land(xone, id)).left[0].message, /conflicts with the tip of main in shared.txt/);
    assert.equal((await xone.settled(id)).state, "done");
    await land(xone, id);
    assert.equal(git(project, "show", "main:shared.txt"), "2");
  });

  await t.test("conflict markers never land, even if the task is accepted", async () => {
    const project = owned();
    const [id] = await finishAll(xone, project, "[ $XONE_TURN != 1 ] || echo b > shared.txt");
    const tip = commit(project, { "shared.txt": "mine\n" });
    await land(xone, id);
    assert.equal((await xone.settled(id)).state, "parked");
    await xone.call("task.accept", { id });
    assert.deepEqual([codes((await land(xone, id)).left), tipOf(project)], [["conflict"], tip]);
  });

  await t.test("predecessors land first, across projects too, and a landed task takes no more commands", async () => {
    const [project, other] = [owned(), owned()];
    const [first] = await finishAll(xone, other, "touch a");
    const second = await xone.finish(project, script("echo two > shared.txt"), { after: first });
    const third = await xone.finish(project, script("echo three >> shared.txt"), { after: second.id });
    assert.deepEqual(idsOf((await land(xone, third.id)).landed), [first, second.id, third.id]);
    assert.equal(git(project, "show", "main~:shared.txt", "main:shared.txt"), "two\ntwo\nthree");
    await assert.rejects(land(xone, first), refusal("illegal-state", /already landed/));
    await assert.rejects(
      xone.call("task.feedback", { id: first, text: "More" }),
      refusal("illegal-state", /has landed/),
    );
  });

  await t.test("an accepted task whose checks fail lands only by name, and says so", async () => {
    const project = owned();
    const [id] = await finishAll(xone, project, "touch red");
    await assert.rejects(land(xone, id), refusal("illegal-state", /is parked/));
    await xone.call("task.accept", { id });
    assert.deepEqual(causes(await xone.call("task.land", { all: true, project })), [[id, "fails", false]]);
    assert.match(
      (await xone.cli(["land", id])).stdout,
      /landed on main[\s\S]*accepted it by hand[\s\S]*failed with exit\s+code\s+1/,
    );
  });

  await t.test("a cause that keeps several tasks back is said once, with a command for them all", async () => {
    const project = owned();
    const ids = await finishAll(xone, project, "touch a", "touch b");
    git(project, "config", "--unset", "user.email");
    git(project, "config", "user.useConfigOnly", "true");
    const { code, stdout } = await xone.cli(["land", ...ids]);
    assert.deepEqual([code, stdout.match(/who you are/g).length], [1, 1]);
    assert.ok(stdout.endsWith(`Next: xonectl land ${ids.join(" ")}\n`));
  });

  await t.test("a task that changed nothing lands without a commit", async () => {
    const project = owned();
    const [[id], tip] = [await finishAll(xone, project, "true"), tipOf(project)];
    await xone.call("task.accept", { id });
    assert.equal((await land(xone, id)).landed[0].commit, null);
    assert.deepEqual(
      [(await xone.get(id)).landed, tipOf(project), await stackOf(xone, project)],
      [tip, tip, undefined],
    );
  });

  await t.test("commits that the person added to a done branch pass the gate before they land", async () => {
    const project = owned();
    const [id] = await finishAll(xone, project, "touch a");
    git(project, "switch", "-q", (await xone.get(id)).branch);
    commit(project, { mine: "" });
    git(project, "switch", "-q", "main");
    assert.equal((await stackOf(xone, project)).entries[0].status, "edited");
    assert.deepEqual(causes(await land(xone, id)), [[id, "changed", true]]);
    await xone.settled(id);
    await land(xone, id);
    assert.ok(filesOn(project).includes("mine"));
  });

  await t.test("undo adds a commit and parks the task, which can land again; it refuses a conflict", async () => {
    const project = owned();
    const [id, other] = await finishAll(xone, project, "echo two > shared.txt", "touch b");
    await assert.rejects(xone.call("task.undo", { id }), refusal("illegal-state", /has not landed/));
    await land(xone, id, other);
    const tip = tipOf(project);
    const undone = JSON.parse((await xone.cli(["undo", id, "--json"])).stdout);
    assert.deepEqual([undone.state, undone.landed, undone.revert], ["parked", null, tipOf(project)]);
    assert.deepEqual([git(project, "rev-parse", "main~"), git(project, "show", "main:shared.txt")], [tip, "one"]);
    await xone.call("task.retry", { id });
    await xone.settled(id);
    await land(xone, id);
    assert.equal(git(project, "show", "main:shared.txt"), "two");
    commit(project, { "shared.txt": "three\n" });
    await assert.rejects(xone.call("task.undo", { id }), refusal("conflict", /shared.txt/));
  });

  await t.test("undo refuses a revert that fails the project's checks, unless told to run none", async () => {
    const project = owned({ check: "test -e library -o ! -e user" });
    const { id } = await xone.finish(project, script("touch library"), { check: ["test -e library"] });
    await land(xone, id);
    const tip = commit(project, { user: "" });
    await assert.rejects(
      xone.call("task.undo", { id }),
      refusal("land-failed", /would fail without it: `test -e library -o/),
    );
    assert.equal(tipOf(project), tip);
    assert.equal((await xone.cli(["undo", id, "--no-check"])).code, 0);
    assert.ok(!filesOn(project).includes("library"));
  });

  await t.test(
    "a check that fails beside a task which fills the project blames nobody, and is tried again",
    async () => {
      const { cue } = xone;
      const port = cue.file("port");
      const project = owned({ check: `mkdir ${port} && rmdir ${port} || { ${cue.note("refused")}; false; }` });
      const [id] = await finishAll(xone, project, "touch a");
      await xone.add(project, script(`mkdir ${port}`, cue.hold("agent"), `rmdir ${port}`, "touch b"));
      await cue.reached("agent");
      commit(project, { mine: "" });
      const landing = land(xone, id);
      await until(() => cue.read("refused"));
      assert.equal((await xone.call("daemon.status")).slots.used, 2);
      cue.release("agent");
      assert.deepEqual(idsOf((await landing).landed), [id]);
    },
  );

  await t.test(
    "a project that opts in lands each task before the next starts, and parks one that needs the person",
    async () => {
      const project = owned({ toml: "auto_land = true\n" });
      writeFiles(project, { mine: "mine" });
      const ids = await finishAll(xone, project, "echo a >> shared.txt", "echo b >> shared.txt", "touch mine");
      const { reason } = await xone.when(ids[2], ({ state }) => state === "parked");
      assert.deepEqual([reason.code, git(project, "show", "main:shared.txt")], ["land-failed", "one\na\nb"]);
      const unchecked = await xone.finish(project, script("touch c"), { noCheck: true });
      assert.deepEqual(idsOf((await stackOf(xone, project)).entries), [unchecked.id]);
    },
  );

  await t.test("the checks are those that the project has now", async () => {
    const project = owned();
    const [id] = await finishAll(xone, project, "touch a");
    commit(project, { "xone.toml": checks("! test -e a") });
    assert.deepEqual(causes(await land(xone, id)), [[id, "fails", true]]);
  });
});
