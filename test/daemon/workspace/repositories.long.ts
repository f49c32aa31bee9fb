import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { changed, checks, codes, fileOn, play, script } from "../../support/play.ts";
import { cleanEnv, commit, git, repository, scratch, writeFiles } from "../../support/scratch.ts";

/** Does `work` in the person's own checkout with plain git, and returns the tree that it commits. */
function byHand(project, work, env) {
  const { status, stderr } = spawnSync("sh", ["-ec", `${work}; git add -A`], { cwd: project, env, encoding: "utf8" });
  assert.equal(status, 0, stderr);
  return git(project, "write-tree");
}

async function assertLikeGit(xone, project, work) {
  const task = await xone.finish(project, script("set -e", work));
  assert.equal(task.state, "done", task.reason?.message);
  assert.equal(git(project, "rev-parse", `${task.branch}^{tree}`), byHand(project, work, xone.env));
  git(project, "fsck", "--strict");
  return task;
}

test("commits match git's own with eol attributes, global excludes, modes, links and odd names", async (t) => {
  const xone = await play(t);
  writeFiles(xone.env.HOME, { ".config/git/ignore": "*.swp\n" });
  const project = repository({
    ".gitattributes": "*.bat eol=crlf\n* text=auto\n",
    "run.bat": "a\n",
    "dir/file": "",
    plain: "",
  });
  git(project, "rm", "-q", "--cached", "run.bat");
  git(project, "checkout", "-qf", "HEAD", "--", "run.bat");
  const work = [
    "wc -c < run.bat > size; printf 'b\\r\\n' > new.txt; touch notes.swp; chmod +x README.md; ln -s README.md link",
    "rm -r dir plain; echo file > dir; mkdir plain; touch plain/inside",
    "touch -- -dash 'two words' ':(glob)*' 'é' \"$(printf 'new\\nline')\"",
  ];
  const task = await assertLikeGit(xone, project, work.join("; "));
  assert.deepEqual([fileOn(task, "size").trim(), fileOn(task, "new.txt")], ["3", "b"]);
});

test("a repository with SHA-256 ids and a version 4 index works", async (t) => {
  const xone = await play(t);
  const project = repository({}, { init: ["--object-format=sha256"] });
  git(project, "config", "index.version", "4");
  const task = await assertLikeGit(xone, project, "git log --format=%H -1 > seen; mkdir app; touch app/a");
  assert.equal(fileOn(task, "seen"), task.base);
  assert.equal(task.head.length, 64);
});

test("a project that is a subfolder runs there, with its own checks", async (t) => {
  const xone = await play(t);
  const root = repository({
    "xone.toml": null,
    "app/Makefile": "",
    "app/xone.toml": checks("test -e here -a -e ../README.md"),
  });
  const task = await assertLikeGit(xone, join(root, "app"), "touch here");
  assert.deepEqual(changed(task), ["app/here"]);
});

test("a project that is a linked worktree starts from its own branch", async (t) => {
  const xone = await play(t);
  const [main, linked] = [repository(), join(scratch(), "linked")];
  git(main, "worktree", "add", "-qb", "feature", linked);
  const tip = commit(linked, { feature: "" });
  const task = await assertLikeGit(xone, linked, "cp feature copy");
  assert.deepEqual([task.target, task.base, git(main, "rev-parse", task.branch)], ["feature", tip, task.head]);
});

test("a shallow clone with a sparse checkout gives a whole workspace", async (t) => {
  const xone = await play(t);
  const [origin, clone] = [repository({ "left/out": "text" }), join(scratch(), "clone")];
  commit(origin, { second: "" });
  git(origin, "clone", "-q", "--depth=1", "--sparse", `file://${origin}`, clone);
  const task = await xone.finish(clone, script("git log --oneline > /dev/null && cp left/out seen"));
  assert.deepEqual([task.state, changed(task), fileOn(task, "seen")], ["done", ["seen"], "text"]);
});

test("the checks see submodules, and an edit inside one is kept and reported", async (t) => {
  const xone = await play(t);
  const [library, inner] = [repository({ "lib.txt": "library", gone: "" }), repository({ "deep.txt": "deep" })];
  git(library, "submodule", "add", "-q", inner, "inner");
  commit(library, {});
  const project = repository({
    "xone.toml": checks("grep -qx library vendor/lib/lib.txt", "test -e vendor/lib/inner/deep.txt"),
  });
  git(project, "submodule", "add", "-q", library, "vendor/lib");
  git(project, "submodule", "update", "-q", "--init", "--recursive");
  commit(project, {});

  const first = "git status --short > ../status; mv ../status .; echo edited > vendor/lib/lib.txt; rm vendor/lib/gone";
  const task = await xone.finish(
    project,
    script(`if [ $XONE_TURN = 1 ]; then ${first}; else cat vendor/lib/gone vendor/lib/lib.txt > seen; fi; true`),
  );
  assert.deepEqual([task.state, changed(task), fileOn(task, "status")], ["done", ["status"], ""]);
  assert.deepEqual(
    task.withheld.map(({ path }) => path),
    ["vendor/lib/gone", "vendor/lib/lib.txt"],
  );
  assert.ok(codes(task.caveats).includes("files-withheld"));
  assert.equal(readFileSync(join(project, "vendor/lib/lib.txt"), "utf8"), "library");

  assert.equal(fileOn(await xone.finish(project, script("cp vendor/lib/lib.txt seen")), "seen"), "library");
  await xone.call("task.feedback", { id: task.id, text: "Again" });
  const again = await xone.settled(task.id);
  assert.deepEqual([fileOn(again, "seen"), again.withheld], ["edited", task.withheld]);
});

const noLfs = spawnSync("git", ["lfs", "version"], { env: cleanEnv() }).status !== 0 && "git-lfs is not installed";

test("with LFS, workspaces hold the content and commits the pointers", { skip: noLfs }, async (t) => {
  const xone = await play(t);
  const project = repository({ "xone.toml": checks("grep -q 'old content' old.bin", "grep -q 'new content' new.bin") });
  git(project, "lfs", "install", "--local");
  commit(project, { ".gitattributes": "*.bin filter=lfs diff=lfs merge=lfs -text\n", "old.bin": "old content" });
  const task = await assertLikeGit(xone, project, "sed s/old/new/ old.bin > new.bin");
  assert.match(fileOn(task, "new.bin"), /^version https:\/\/git-lfs/);
});
