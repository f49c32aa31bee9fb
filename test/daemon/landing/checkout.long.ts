import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { codes, fileOn, play, script } from "../../support/play.ts";
import { cleanEnv, commit, git, repository, scratch, writeFiles } from "../../support/scratch.ts";
import { belongings, causes, executable, filesOn, finishAll, idsOf, land, owned, stackOf, tipOf } from "./stage.ts";

test("a conflict without markers", async (t) => {
  const xone = await play(t, { repairs: 0 });
  /** Returns a task that edited two files, after its merge with a user's commit that replaced one and deleted the other. */
  async function createConflict(mergeTurn) {
    const project = owned({ files: { "logo.bin": "old\0", "notes.txt": "old\n" } });
    const work = `if [ $XONE_TURN = 1 ]; then printf 'task\\0' > logo.bin; echo task > notes.txt; else ${mergeTurn}; fi`;
    const [id] = await finishAll(xone, project, work);
    rmSync(join(project, "notes.txt"));
    const tip = commit(project, { "logo.bin": "user\0" });
    assert.deepEqual(causes(await land(xone, id)), [[id, "conflict", true]]);
    return { project, tip, task: await xone.settled(id) };
  }

  await t.test("stays unresolved after a turn that does not resolve it, even if the task is accepted", async () => {
    for (const mergeTurn of ["true", "touch other; git reset -q; git reset -q --hard"]) {
      const { project, tip, task } = await createConflict(mergeTurn);
      assert.deepEqual([task.reason.code, task.evidence.unresolved], ["conflict", ["logo.bin", "notes.txt"]]);
      await xone.call("task.accept", { id: task.id });
      assert.deepEqual([codes((await land(xone, task.id)).left), tipOf(project)], [["conflict"], tip]);
    }
  });

  await t.test("is resolved by changing the file, or by git add", async () => {
    const { project, task } = await createConflict("git status --short > status; git add logo.bin; rm notes.txt");
    assert.match(fileOn(task, "status"), /^UU logo\.bin\nUD notes\.txt/);
    await land(xone, task.id);
    assert.deepEqual(
      [git(project, "show", "main:logo.bin"), filesOn(project).includes("notes.txt")],
      ["task\0", false],
    );
  });

  await t.test("is resolved by the user's commit on the branch, and returns with a rewind", async () => {
    const { project, task } = await createConflict("true");
    git(project, "switch", "-q", task.branch);
    rmSync(join(project, "notes.txt"));
    commit(project, { "logo.bin": "both\0" });
    git(project, "switch", "-q", "main");
    await xone.call("task.retry", { id: task.id });
    assert.equal((await xone.settled(task.id)).state, "done");
    await xone.call("task.rewind", { id: task.id, to: "m1" });
    await xone.call("task.retry", { id: task.id });
    assert.equal((await xone.settled(task.id)).reason?.code, "conflict");
  });
});

test("a landing in the checkout", async (t) => {
  const xone = await play(t, { repairs: 0 });

  await t.test("is rejected if it would delete the user's files in a submodule", async () => {
    const project = owned();
    git(project, "submodule", "add", "-q", repository({ ".gitignore": "ignored\n" }), "vendor/lib");
    commit(project, {});
    const ids = await finishAll(xone, project, "rm -rf vendor/lib; ln -s .. vendor/lib", "rm -rf vendor; touch vendor");
    writeFiles(project, { "vendor/lib/README.md": "edited", "vendor/lib/untracked": "", "vendor/lib/ignored": "" });
    const before = belongings(project);
    for (const id of ids) {
      const { left } = await land(xone, id);
      assert.equal(left[0].code, "checkout");
      assert.match(left[0].message, /vendor\/lib\/README\.md, vendor\/lib\/ignored and vendor\/lib\/untracked/);
      assert.deepEqual(belongings(project), before);
    }
    git(join(project, "vendor/lib"), "stash", "-q", "--all");
    assert.deepEqual(idsOf((await land(xone, ids[0])).landed), [ids[0]]);
  });

  await t.test("restores a submodule that it has replaced, if the branch turns out to be locked", async () => {
    const project = owned();
    git(project, "submodule", "add", "-q", repository({ "src/file": "" }), "vendor/lib");
    commit(project, {});
    const ids = await finishAll(xone, project, "rm -rf vendor/lib; touch vendor/lib", "rm -rf vendor; touch vendor");
    writeFiles(project, { ".git/refs/heads/main.lock": "" });
    const before = belongings(project);
    for (const id of ids) {
      assert.match((await land(xone, id)).left[0].message, /main\.lock/);
      assert.deepEqual(belongings(project), before);
      assert.equal(git(join(project, "vendor/lib"), "ls-files", "--deleted"), "");
      assert.ok(existsSync(join(project, "vendor/lib/.git")));
    }
  });

  const failures = {
    "a required filter fails": [
      (project) => writeFiles(project, { ".git/broken": "" }),
      (project) => rmSync(join(project, ".git/broken")),
      /smudge filter .* failed/,
    ],
    "the branch is locked": [
      (project) => writeFiles(project, { ".git/refs/heads/main.lock": "" }),
      (project) => rmSync(join(project, ".git/refs/heads/main.lock")),
      /main\.lock/,
    ],
    "git is killed": [
      (project) => writeFiles(project, { ".git/kill": "" }),
      (project) => ["kill", "index.lock"].map((name) => rmSync(join(project, ".git", name))),
      /SIGKILL/,
    ],
  };
  for (const [name, [injectFailure, removeFailure, expectedMessage]] of Object.entries(failures)) {
    await t.test(`changes nothing if ${name}, and succeeds afterwards`, async () => {
      const files = {
        ".gitattributes": "m.dat filter=fragile\n",
        a: "old",
        "d/gone": "old",
        e: "old",
        "m.dat": "old",
        z: "old",
      };
      const project = owned({ files });
      const failInCheckout =
        '[ -z "$GIT_REFLOG_ACTION" ] || { [ ! -e .git/kill ] || kill -KILL $PPID; [ ! -e .git/broken ]; }';
      const settings = { smudge: `${failInCheckout} && cat`, clean: "cat", required: "true" };
      for (const [key, value] of Object.entries(settings)) git(project, "config", `filter.fragile.${key}`, value);
      const [id] = await finishAll(
        xone,
        project,
        "rm -r d e; mkdir -p b/c e; for f in a b/c/new d e/new m.dat z; do echo new > $f; done",
      );
      writeFiles(project, { "shared.txt": "staged", untracked: "mine" });
      git(project, "add", "shared.txt");
      const [before, status] = [belongings(project), git(project, "status", "--porcelain")];

      injectFailure(project);
      const { left } = await land(xone, id);
      assert.equal(left[0].code, "fault");
      assert.match(left[0].message, expectedMessage);
      assert.deepEqual([belongings(project), existsSync(join(project, "b"))], [before, false]);
      assert.equal(git(project, "status", "--porcelain"), status);

      removeFailure(project);
      assert.deepEqual(idsOf((await land(xone, id)).landed), [id]);
      assert.deepEqual(
        [git(project, "status", "--porcelain"), readFileSync(join(project, "z"), "utf8")],
        [status, "new\n"],
      );
    });
  }

  await t.test("reports a check that passes only when it runs again as flaky", async () => {
    const marker = xone.cue.file("failed-once");
    const project = owned({ check: `! test -e a -a -e b || test -e ${marker} || { touch ${marker}; false; }` });
    const ids = await finishAll(xone, project, "touch a", "touch b");
    const { stdout } = await xone.cli(["stack", "--project", project]);
    assert.match(stdout, /land together, with the caveat\s+flaky/);
    const { landed } = await land(xone, ...ids);
    assert.deepEqual(
      [...landed, await xone.get(ids[0])].map(({ caveats }) => codes(caveats)),
      Array(3).fill(["no-judge", "flaky"]),
    );
  });

  await t.test("runs the hooks of the main worktree if a linked one lacks them, or says that none ran", async () => {
    const [project, linked] = [owned({ files: { ".gitignore": ".husky/_\n" } }), join(scratch(), "linked")];
    git(project, "worktree", "add", "-qb", "feature", linked);
    git(project, "config", "core.hooksPath", ".husky/_");
    const [first, second] = await finishAll(xone, linked, "touch a", "touch b");
    assert.match(
      (await land(xone, first)).landed[0].caveats.at(-1).message,
      /core\.hooksPath is \.husky\/_, which does not exist/,
    );
    executable(join(project, ".husky/_/pre-commit"), "false");
    assert.deepEqual(codes((await land(xone, second)).left), ["hook"]);
  });

  await t.test("takes the same tasks for a client that lists them first as for land --all", async () => {
    const project = owned();
    const [accepted, shown] = await finishAll(xone, project, "touch red", "touch a");
    await xone.call("task.accept", { id: accepted });
    const selection = { all: true, project, target: "main" };
    const only = idsOf(await xone.call("task.landable", selection));
    assert.deepEqual(only, [accepted, shown]);
    await finishAll(xone, project, "touch later");
    const result = await xone.call("task.land", { ...selection, only });
    assert.deepEqual([idsOf(result.landed), causes(result)], [[shown], [[accepted, "fails", false]]]);
  });
});

test("a landed task", async (t) => {
  const xone = await play(t);

  await t.test("is no longer landed after a reset, and its successor builds on its work", async () => {
    const project = owned({ toml: "auto_land = true\n" });
    const tip = tipOf(project);
    const [id] = await finishAll(xone, project, "echo work > a");
    await xone.when(id, ({ landed }) => landed);
    await xone.kill("SIGTERM");
    git(project, "reset", "-q", "--hard", tip);
    await xone.start();
    const successor = await xone.finish(project, script("cp a b"), { after: id });
    await stackOf(xone, project);
    assert.deepEqual([(await xone.get(id)).landed, fileOn(successor, "b"), tipOf(project)], [null, "work", tip]);
    assert.deepEqual(idsOf((await land(xone, successor.id)).landed), [id, successor.id]);

    git(project, "reset", "-q", "--hard", "HEAD~");
    await xone.when(successor.id, ({ landed }) => landed === null);
    assert.equal((await xone.get(id)).landed, tipOf(project));
  });

  await t.test("stays landed after an amend, a rebase or a squash, and can be undone", async () => {
    const project = owned();
    const start = tipOf(project);
    const [id] = await finishAll(xone, project, "echo work > a");
    await land(xone, id);
    const waitForLandedAtTip = () => xone.when(id, ({ landed }) => landed === tipOf(project));
    writeFiles(project, { a: "reworded\n" });
    git(project, "commit", "-qa", "--amend", "--no-edit");
    await waitForLandedAtTip();
    git(project, "switch", "-qc", "upstream", start);
    commit(project, { upstream: "" });
    git(project, "rebase", "-q", "upstream", "main");
    await waitForLandedAtTip();
    writeFiles(project, { a: "work\n" });
    git(project, "commit", "-qa", "--amend", "-m", "No trailer");
    await waitForLandedAtTip();
    await xone.call("task.undo", { id });
    assert.equal(filesOn(project).includes("a"), false);
  });
});

const newerGitDirectory = process.env.XONE_TEST_GIT_DIRECTORY;
const PATH = [newerGitDirectory, cleanEnv().PATH].filter(Boolean).join(":");
const gitVersion = execFileSync("git", ["--version"], { env: { PATH }, encoding: "utf8" }).match(/\d+\.\d+/)[0];
const [major, minor] = gitVersion.split(".").map(Number);
const skip = major === 2 && minor < 54 && "hooks in git's config need git 2.54; set XONE_TEST_GIT_DIRECTORY";

test("treats hooks in git's config as it treats hook files", { skip }, async (t) => {
  const xone = await play(t, { repairs: 0 }, { PATH });
  const project = owned();
  const addHook = (name, command, ...events) => {
    git(project, "config", `hook.${name}.command`, command);
    for (const event of events) git(project, "config", "--add", `hook.${name}.event`, event);
  };
  addHook("other", `${xone.cue.note("other")}; true`, "post-merge", "reference-transaction", "post-index-change");
  addHook("lint", `${xone.cue.note("lint", "$(basename $PWD)")}; test ! -e bad`, "pre-commit");
  const [good, bad] = await finishAll(xone, project, "touch good", "touch bad");
  const result = await land(xone, good, bad);
  assert.deepEqual([idsOf(result.landed), codes(result.left)], [[good], ["hook"]]);
  assert.deepEqual([xone.cue.lines("other"), xone.cue.lines("lint")], [[], ["check-1", "check-1"]]);
});
