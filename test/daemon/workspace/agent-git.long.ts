import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { changed, checks, codes, fileOn, play, script } from "../../support/play.ts";
import { noSandbox, playConfined } from "../../support/sandbox.ts";
import { commit, git, repository, scratch, writeFiles } from "../../support/scratch.ts";
import { executable, idsOf, land, owned } from "../landing/stage.ts";

/** The sandbox is on wherever it works, since the daemon reads the agent's `.git` from inside it. */
const startDaemon = (t, config = {}, env = {}) =>
  (noSandbox ? play : playConfined)(t, { resumes: 0, repairs: 0, ...config }, env);

/** A brief that runs `turns[0]` in the first turn, `turns[1]` in the second, and so on. */
const createTurnsBrief = (...turns) =>
  script("set -e", `case $XONE_TURN in ${turns.map((code, index) => `${index + 1}) ${code};;`).join(" ")} esac`);

async function runNextTurn(xone, { id }) {
  await xone.call("task.feedback", { id, text: "Continue" });
  return xone.settled(id);
}

const isInHistory = (project, text) => git(project, "log", "--all", "-m", "--format=%H", `-S${text}`) !== "";

test("keeps what an agent does with git", async (t) => {
  const xone = await startDaemon(t);

  await t.test("a stash of an aborted turn", async () => {
    const project = repository();
    const brief = createTurnsBrief(
      "echo first > README.md; git stash -q; echo second > new; git stash -qu -m named; false",
      "git stash list --format=%gs > list; git stash pop -q; git stash pop -q",
    );
    const task = await xone.finish(project, brief);
    assert.deepEqual(
      task.unmergedWork.map(({ description }) => description),
      ["stash@{0}", "stash@{1}"],
    );
    git(project, "gc", "-q", "--prune=now");
    assert.equal(git(project, "show", `${task.unmergedWork[1].ref}:README.md`), "first");
    assert.equal(git(project, "stash", "list"), "");

    // Another task uses the workspace in between, and must not see the stash.
    assert.equal(fileOn(await xone.finish(project, script("git stash list > list")), "list"), "");
    const resumed = await runNextTurn(xone, task);
    assert.deepEqual(
      [fileOn(resumed, "README.md"), fileOn(resumed, "new"), resumed.unmergedWork],
      ["first", "second", []],
    );
    assert.match(fileOn(resumed, "list"), /^On .*: named\nWIP on /);
  });

  await t.test("a commit on the task's branch, after a switch to another and a stop", async () => {
    const project = repository();
    const brief = createTurnsBrief(
      `echo precious > a; git add a; git commit -qm Mine; git switch -qc other HEAD~; ${xone.cue.hold("switched")}`,
      "git branch --show-current > branch; git switch -q $(git for-each-ref --format='%(refname:short)' refs/heads/xone)",
    );
    const { id } = await xone.add(project, brief);
    await xone.cue.reached("switched");
    const stopped = await xone.call("task.stop", { id });
    assert.equal(git(project, "log", "-1", "--format=%s", stopped.unmergedWork[0].ref), "Mine");
    const resumed = await runNextTurn(xone, stopped);
    assert.deepEqual(
      [fileOn(resumed, "a"), fileOn(resumed, "branch"), codes(resumed.caveats)],
      ["precious", "other", ["no-judge"]],
    );
  });

  await t.test("a side branch and a detached commit, with a caveat for the branch", async () => {
    const project = repository();
    const brief = createTurnsBrief(
      "git switch -qc side; echo on-side > a; git add a; git commit -qm Side; git switch -q -; " +
        "git switch -q --detach; echo detached > b; git add b; git commit -qm Detached; git switch -q -; touch c",
      "git show side:a > seen; git log --reflog --format=%s | grep Detached >> seen",
    );
    const task = await xone.finish(project, brief);
    assert.match(task.caveats.at(-1).message, /not on the task's branch: branch side \(refs\/xone\/\d+-.*\/branch-/);
    assert.deepEqual([isInHistory(project, "on-side"), isInHistory(project, "detached")], [true, true]);
    assert.equal(fileOn(await runNextTurn(xone, task), "seen"), "on-side\nDetached");
  });

  await t.test("the autostash of a rebase that stops", async () => {
    const project = repository({ a: "old\n" });
    const brief = createTurnsBrief(
      "echo b > b; git add b; git commit -qm B; echo uncommitted > a; git rebase -q --autostash --exec false main",
      "git stash pop -q",
    );
    const task = await xone.finish(project, brief);
    assert.equal(fileOn(await runNextTurn(xone, task), "a"), "uncommitted");
  });

  await t.test("a stash when the daemon is killed", async () => {
    const project = repository();
    const { id } = await xone.add(
      project,
      createTurnsBrief(`echo edit > README.md; git stash -q; ${xone.cue.hold("stashed")}`, "git stash pop -q"),
    );
    await xone.cue.reached("stashed");
    await xone.kill();
    await xone.start();
    assert.equal(fileOn(await runNextTurn(xone, await xone.settled(id)), "README.md"), "edit");
  });

  await t.test("a stashed secret, which stays out of the user's repository", async () => {
    const project = repository();
    const brief = createTurnsBrief(
      "echo TOKEN=hunter2 > .env; echo public > a; git stash -qu; false",
      "git stash pop -q; wc -c < .env > size",
    );
    const task = await xone.finish(project, brief);
    assert.deepEqual([isInHistory(project, "public"), isInHistory(project, "hunter2")], [true, false]);
    assert.doesNotMatch(git(project, "cat-file", "--batch", "--batch-all-objects"), /hunter2/);
    git(project, "fsck", "--strict");
    assert.equal(fileOn(await runNextTurn(xone, task), "size").trim(), "14");
  });

  await t.test("a .git that git cannot read", async () => {
    const task = await xone.finish(
      repository(),
      script("echo edit > README.md; git stash -q; touch a; echo '[broken' >> .git/config"),
    );
    assert.deepEqual([task.state, changed(task)], ["done", ["a"]]);
    assert.match(task.caveats.at(-1).message, /unreadable \.git of turn 1, in git\/root-turn-1/);
    assert.ok(existsSync(join(task.folder, "git/root-turn-1/git-dir/refs/stash")));
  });

  await t.test("forced additions, renames into ignored directories, and git rm --cached", async () => {
    const project = repository({
      "docs/guide.md": "guide",
      "docs/old.md": "old",
      local: "local",
      ".env.shared": "A=1",
    });
    commit(project, { ".gitignore": "build/\n*.log\nlocal\n" });
    const task = await xone.finish(
      project,
      script(
        "set -e; mkdir docs/build; git mv docs/guide.md docs/build/guide.md; mv docs/old.md docs/build/moved.md",
        "touch empty.log untracked.log; git add -f empty.log; git rm -q --cached local; mv .env.shared .env.common",
      ),
    );
    assert.deepEqual(git(project, "ls-tree", "-r", "--name-only", task.head).split("\n"), [
      ".env.common",
      ".gitignore",
      "README.md",
      "docs/build/guide.md",
      "empty.log",
      "xone.toml",
    ]);
    assert.deepEqual(task.withheld, [{ path: "docs/build/moved.md", why: "ignored" }]);
    assert.equal(readFileSync(join(task.folder, "withheld/docs/build/moved.md"), "utf8"), "old");
  });

  await t.test("the files that its sparse checkout omits", async () => {
    const task = await xone.finish(
      repository({ "a/file": "", "b/file": "" }),
      script("git sparse-checkout set a; touch a/new"),
    );
    assert.deepEqual(changed(task), ["a/new"]);
  });
});

test("keeps what an agent does with submodules", async (t) => {
  const xone = await startDaemon(t);
  const createProject = (check = "true") => {
    const library = repository({ version: "1" });
    const second = commit(library, { version: "2" });
    const project = owned({ check });
    git(project, "submodule", "add", "-q", library, "lib");
    git(join(project, "lib"), "checkout", "-q", "HEAD~");
    commit(project, {});
    return { project, library, second };
  };
  const getGitlink = (task, path = "lib") => git(task.project, "rev-parse", `${task.head}:${path}`);

  await t.test("an update, staged or only checked out", async () => {
    const { project, second } = createProject("grep -q 2 lib/version");
    const updates = [
      `git -C lib checkout -q ${second}; git add lib`,
      "git -C lib checkout -q origin/main",
      `git update-index --cacheinfo 160000,${second},lib`,
    ];
    for (const update of updates) {
      const task = await xone.finish(project, script(update));
      assert.deepEqual([task.state, getGitlink(task), task.withheld], ["done", second, []], update);
    }
  });

  await t.test("a staged update, through a later turn", async () => {
    const { project, second } = createProject();
    const update = `git -C lib branch topic; git update-index --cacheinfo 160000,${second},lib`;
    const brief = createTurnsBrief(update, "git -C lib status --short --branch > status");
    const task = await runNextTurn(xone, await xone.finish(project, brief));
    assert.deepEqual([getGitlink(task), fileOn(task, "status")], [second, "## HEAD (no branch)"]);
  });

  await t.test("the removal of its entry in .gitmodules, which leaves it empty for the checks", async () => {
    const { project } = createProject("test -e lib/version");
    assert.equal((await xone.finish(project, script(": > .gitmodules"))).reason?.code, "checks-failed");
  });

  await t.test("an update to a commit that only the submodule's remote has", async () => {
    const { project, library } = createProject("grep -q 3 lib/version");
    const third = commit(library, { version: "3" });
    const task = await xone.finish(project, script("git -C lib fetch -q; git -C lib checkout -q origin/main"));
    assert.deepEqual([task.state, getGitlink(task)], ["done", third]);
  });

  await t.test("a commit of its own, which nobody could fetch", async () => {
    const { project } = createProject();
    const brief = createTurnsBrief(
      "echo mine > lib/version; git -C lib commit -qam Mine; git add lib; touch a",
      "git -C lib log -1 --format=%s > seen; cat lib/version >> seen",
    );
    const task = await xone.finish(project, brief);
    assert.deepEqual([changed(task), task.withheld], [["a"], [{ path: "lib/version", why: "submodule" }]]);
    assert.match(task.caveats.at(-1).message, /commit \w{12} of the submodule lib, which its remote lacks/);
    await xone.finish(project, script("touch other"));
    assert.equal(fileOn(await runNextTurn(xone, task), "seen"), "Mine\nmine");
  });

  await t.test("a rename, a removal and an addition", async () => {
    const { project, library, second } = createProject("test ! -e moved || grep -q 1 moved/version");
    const renamed = await xone.finish(project, script("git mv lib moved"));
    assert.deepEqual(
      [renamed.state, changed(renamed), renamed.withheld],
      ["done", [".gitmodules", "lib", "moved"], []],
    );
    const removed = await xone.finish(project, script("git rm -qf lib"));
    assert.deepEqual([removed.state, changed(removed)], ["done", [".gitmodules", "lib"]]);
    const added = await xone.finish(
      project,
      script(`git -c protocol.file.allow=always submodule add -q ${library} more`),
    );
    assert.deepEqual([added.state, getGitlink(added, "more"), added.withheld], ["done", second, []]);
  });
});

test("gives a workspace the git settings and refs of the checkout", async (t) => {
  const xone = await startDaemon(t);

  await t.test("a repository-local filter whose key is in the git directory", async () => {
    const project = repository({
      ".gitattributes": "secret filter=cipher diff=cipher\n",
      "xone.toml": checks("grep -qx plain secret"),
    });
    writeFiles(project, { ".git/key": "header" });
    git(project, "config", "filter.cipher.clean", 'cat "$(git rev-parse --git-dir)/key" -');
    git(project, "config", "filter.cipher.smudge", 'sed "s/^$(cat .git/key)//"');
    git(project, "config", "diff.cipher.textconv", 'cat "$(git rev-parse --git-dir)/key"');
    commit(project, { secret: "plain\n" });
    const task = await xone.finish(
      project,
      script("rm secret; git restore .; cp secret seen; git status --short > status"),
    );
    assert.deepEqual([task.state, changed(task), fileOn(task, "seen")], ["done", ["seen", "status"], "plain"]);
    assert.equal(fileOn(task, "status"), "?? seen\n?? status");

    const unfiltered = await xone.finish(project, script("git show HEAD:secret > secret; touch a"));
    assert.deepEqual(changed(unfiltered), ["a"]);

    const diffed = await xone.finish(project, script("echo more >> secret; git diff > patch"));
    assert.match(fileOn(diffed, "patch"), /^ headerplain\n\+more$/m);
  });

  await t.test("local and remote-tracking refs, for agents, the gate and a landing, but no push", async () => {
    const origin = owned({ check: "git diff --stat origin/main...HEAD && git rev-parse origin/HEAD release main@{u}" });
    const project = join(scratch(), "clone");
    git(origin, "clone", "-q", origin, project);
    for (const setting of [
      ["user.name", "Owner"],
      ["user.email", "owner@example.com"],
    ])
      git(project, "config", ...setting);
    git(project, "branch", "release");
    const task = await xone.finish(project, script("git rev-parse origin/main release > ids; ! git push origin HEAD"));
    assert.equal(fileOn(task, "ids"), `${task.base}\n${task.base}`);
    commit(project, { other: "" });
    assert.deepEqual(idsOf((await land(xone, task.id)).landed), [task.id]);
    assert.equal(git(origin, "branch", "--list", "xone/*"), "");
  });

  await t.test("merge attributes and drivers, for a landing", async () => {
    const files = {
      ".gitattributes": "log merge=union\ncount merge=sum\nlock -merge\n",
      log: "0\n",
      count: "0\n",
      lock: "a\n\n\n\nz\n",
    };
    const project = owned({ files });
    executable(join(project, "tools/sum"), 'echo $(($(cat "$1") + $(cat "$2"))) > "$1"; touch litter');
    git(project, "config", "merge.sum.driver", "tools/sum %A %B");
    const merged = await xone.finish(project, script("echo task >> log; echo 2 > count"));
    const conflicting = await xone.finish(project, script("echo task >> lock"));
    commit(project, { log: "0\nuser\n", count: "3\n", lock: "user\n\n\n\nz\n" });
    const { landed, left } = await land(xone, merged.id, conflicting.id);
    assert.deepEqual([idsOf(landed), codes(left)], [[merged.id], ["conflict"]]);
    assert.equal(git(project, "show", "main:log", "main:count"), "0\nuser\ntask\n5");
    assert.equal(git(project, "status", "--porcelain"), "");
  });
});

test("reads the agent's .git only in the sandbox, and without the daemon's variables", {
  skip: noSandbox,
}, async (t) => {
  const xone = await startDaemon(t, {}, { DAEMON_ONLY: "hunter2" });
  const project = repository();
  writeFiles(xone.env.HOME, { ".ssh/settings": "[broken" });
  // A git that could read the included file would fail, and the forced addition would be lost.
  const task = await xone.finish(
    project,
    script(
      "echo a > .gitignore; touch a; git add -f a",
      "git config include.path ~/.ssh/settings",
      `git config core.fsmonitor '${xone.cue.note("ran", "$DAEMON_ONLY")}'`,
    ),
  );
  assert.deepEqual([changed(task), task.unmergedWork, xone.cue.read("ran")], [[".gitignore", "a"], [], ""]);
});

test("commits a turn whose base the user has amended and pruned", async (t) => {
  const xone = await startDaemon(t, { concurrency: 1 });
  const project = repository();
  const running = await xone.add(project, script(xone.cue.hold("turn"), "touch a"));
  await xone.cue.reached("turn");
  commit(project, { second: "" });
  const queued = await xone.add(project, script("touch b"));
  git(project, "reset", "-q", "--hard", "HEAD~");
  git(project, "commit", "-q", "--amend", "-m", "Amended");
  git(project, "reflog", "expire", "--expire=now", "--all");
  rmSync(join(project, ".git/ORIG_HEAD"));
  git(project, "gc", "-q", "--prune=now");
  xone.cue.release("turn");
  const tasks = [await xone.settled(running.id), await xone.settled(queued.id)];
  assert.deepEqual(
    tasks.map((task) => [task.state, changed(task)]),
    [
      ["done", ["a"]],
      ["done", ["b"]],
    ],
  );
  await xone.call("daemon.gc");
  assert.equal(git(project, "for-each-ref", "refs/xone/bases"), "");
});
