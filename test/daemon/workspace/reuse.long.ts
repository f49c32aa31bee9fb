import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { changed, checks, codes, fileOn, play, script } from "../../support/play.ts";
import { commit, git, repository, scratch, writeFiles } from "../../support/scratch.ts";

test("reuse removes whatever the previous user left, and keeps what setup installed", async (t) => {
  const xone = await play(t);
  const setup = `${xone.cue.note("setups", "$(basename $PWD)")}; mkdir -p deps/.cache; echo lib > deps/lib`;
  const project = repository({
    ".gitignore": "deps/\n*.log\n",
    "src/a": "",
    "xone.toml": `setup = '${setup}'\n${checks("test -e deps/lib")}`,
  });
  const litter =
    "touch stray.log deps/.cache/x; git init -q src; mkdir -p out.log/in; touch out.log/in/f; chmod -R a-w out.log";
  await xone.finish(project, script(litter.replace("; chmod -R a-w out.log", ""), "touch first"));
  const list = "find . -name .git -prune -print -o -type f -print | grep -v cache | sort > ../listing; mv ../listing .";
  const second = await xone.finish(project, script(list, litter));
  const clean = ["./.git", "./.gitignore", "./README.md", "./deps/lib", "./src/a", "./xone.toml"];
  assert.deepEqual(fileOn(second, "listing").split("\n"), clean);
  assert.deepEqual(xone.cue.lines("setups"), ["agent-1", "check-1", "check-1"]);
  assert.deepEqual(fileOn(await xone.finish(project, script(list)), "listing").split("\n"), clean);
});

test("setup runs again when a manifest differs, or when a turn altered what it installed", async (t) => {
  const xone = await play(t);
  const setup = `${xone.cue.note("setups", "$(basename $PWD)")}; mkdir node_modules; cp package.json node_modules/dep`;
  const toml = `setup = '${setup}'\n${checks("cmp package.json node_modules/dep")}`;
  const project = repository({ ".gitignore": "node_modules/\n", "package.json": "1", "xone.toml": toml });
  writeFiles(project, { "node_modules/dep": "the person's" });

  const upgraded = await xone.finish(project, script("printf 2 > package.json", "printf 2 > node_modules/dep"));
  const linked = await xone.finish(
    project,
    script("cp node_modules/dep seen", `mkdir sub; ln -s ${project}/node_modules sub/node_modules`),
  );
  assert.deepEqual([upgraded.state, changed(upgraded)], ["done", ["package.json"]]);
  assert.deepEqual([linked.state, changed(linked), fileOn(linked, "seen")], ["done", ["seen"], "1"]);
  assert.deepEqual(xone.cue.lines("setups"), ["agent-1", "check-1", "agent-1", "check-1"]);
  assert.equal(readFileSync(join(project, "node_modules/dep"), "utf8"), "the person's");
});

test("what setup makes or rewrites is not the task's work, even where git does not ignore it", async (t) => {
  const xone = await play(t);
  const setup = "mkdir node_modules made; touch node_modules/a made/b tool.lock; echo rewritten >> README.md";
  const project = repository({ "xone.toml": `setup = '${setup}'\n${checks("grep -q rewritten README.md")}` });
  const task = await xone.finish(project, script("sleep 0.02", "touch node_modules/c made/own"));
  assert.deepEqual([task.state, changed(task)], ["done", ["made/own"]]);
});

test("what an install script built from one commit is never checked as another", async (t) => {
  const xone = await play(t, { repairs: 0 });
  const scripts = { prepare: "cp source built", test: "grep -q good built" };
  const manifest = JSON.stringify({ name: "sample", scripts, workspaces: [] });
  const project = repository({ ".gitignore": "built\n", source: "good", "package.json": manifest, "xone.toml": null });
  assert.equal((await xone.finish(project, script("touch a"))).state, "done");
  assert.equal((await xone.finish(project, script("echo bad > source"))).reason.code, "checks-failed");
});

test("a failing setup parks the task before any turn, unless the task's own change may be the cause", async (t) => {
  const xone = await play(t);
  const toml = `setup = 'grep good package.json || { echo "cannot resolve it"; exit 4; }'\n${checks("true")}`;
  const broken = await xone.finish(repository({ "package.json": "bad", "xone.toml": toml }));
  assert.deepEqual([broken.reason.code, broken.turns], ["setup-failed", []]);
  assert.match(broken.reason.message, /exit code 4: cannot resolve it/);

  const work = script("[ $XONE_TURN = 1 ] && echo bad > package.json || echo very good > package.json");
  const mended = await xone.finish(repository({ "package.json": "good", "xone.toml": toml }), work);
  assert.deepEqual([mended.state, mended.turns.map(({ purpose }) => purpose)], ["done", ["brief", "repair"]]);
});

test("copy brings ignored files into both workspaces, and nothing goes back or into a commit", async (t) => {
  const xone = await play(t);
  const toml = `copy = [".env.test", "local"]\n${checks("grep -q secret .env.test", "grep -q linked local/link")}`;
  const project = repository({ ".gitignore": ".env.test\n", "xone.toml": toml });
  const outside = scratch();
  writeFiles(outside, { target: "linked" });
  writeFiles(project, { ".env.test": "secret", "local/a": "a" });
  symlinkSync(join(outside, "target"), join(project, "local/link"));

  const task = await xone.finish(
    project,
    script("cat .env.test local/a > seen", "echo x | tee .env.test local/link", "rm .gitignore"),
  );
  assert.deepEqual([task.state, changed(task), fileOn(task, "seen")], ["done", [".gitignore", "seen"], "secreta"]);
  assert.equal(readFileSync(join(outside, "target"), "utf8"), "linked");
});

test("a new .env, private key or huge file enters no commit, is kept, comes back each turn and gives a caveat", async (t) => {
  const xone = await play(t);
  const project = repository({ ".env.shared": "old" });
  const header = "-----BEGIN OPENSSH PRIVATE KEY-----";
  const work = script(
    "[ $XONE_TURN = 1 ] || { cat .env sub/.env.local deploy > /dev/null && wc -c < model.bin > size && echo .env > .gitignore; exit; }",
    "mkdir sub; echo A=1 | tee .env sub/.env.local .env.example .env.shared",
    "dd if=/dev/zero of=model.bin bs=1 count=0 seek=200000000",
    `echo '${header}' > deploy; echo 'const header = "${header}";' > source.js`,
  );
  const task = await xone.finish(project, work);
  const withheld = [
    [".env", "env"],
    ["deploy", "private-key"],
    ["model.bin", "large"],
    ["sub/.env.local", "env"],
  ];
  assert.deepEqual(changed(task), [".env.example", ".env.shared", "source.js"]);
  assert.deepEqual(task.withheld.map(Object.values), withheld);
  assert.deepEqual(codes(task.caveats), ["no-judge", "files-withheld"]);
  assert.doesNotMatch(git(project, "log", "--all", "--format=", "--name-only"), /^(\.env|deploy|model\.bin)$/m);

  const other = await xone.finish(project, script("ls -A > listing"));
  assert.doesNotMatch(fileOn(other, "listing"), /deploy|model/);
  await xone.call("task.feedback", { id: task.id, text: "Again" });
  const again = await xone.settled(task.id);
  assert.equal(fileOn(again, "size").trim(), "200000000");
  assert.deepEqual(again.withheld.map(Object.values).sort(), withheld);
  assert.equal(readFileSync(join(again.folder, "withheld/.env"), "utf8"), "A=1\n");
});

test("a file that a write left half-made enters no commit", async (t) => {
  const xone = await play(t);
  const task = await xone.finish(repository(), script("mkdir sub; touch .xone-tmp-1 sub/.xone-tmp-2 sub/whole"));
  assert.deepEqual(changed(task), ["sub/whole"]);
});

test("the person's checkout, index, stash, branches and git config never change, and none of their hooks runs", async (t) => {
  const xone = await play(t);
  const project = repository({ "a.txt": "a" });
  commit(project, { ".hooks/.keep": "" });
  writeFiles(project, { "a.txt": "stashed" });
  git(project, "stash", "-q");
  writeFiles(project, { "a.txt": "staged" });
  git(project, "add", "a.txt");
  writeFiles(project, { "a.txt": "unstaged", untracked: "u" });
  git(project, "config", "core.hooksPath", ".hooks");

  const state = () =>
    readdirSync(project, { recursive: true })
      .filter(
        (path) =>
          !/^\.git\/(objects|(logs\/)?refs\/(heads\/)?xone)/.test(path) && statSync(join(project, path)).isFile(),
      )
      .map((path) => [path, readFileSync(join(project, path), "latin1")]);
  const before = state();
  const hooks = "post-index-change reference-transaction post-checkout";
  const work = script(
    "echo agent > a.txt; git stash -q; git stash pop -q; git commit -qam own; git branch side; git tag v9; git branch -qD main",
    "git config user.name Agent; git stash list > stashes",
    `for hook in ${hooks}; do printf '#!/bin/sh\\ntouch ${xone.cue.file("hook")}\\n' > .hooks/$hook; chmod +x .hooks/$hook; done`,
  );
  const task = await xone.finish(project, work);
  await xone.call("task.rewind", { id: task.id, to: 0 });
  assert.deepEqual(
    [task.state, fileOn(task, "a.txt", task.head), fileOn(task, "stashes", task.head)],
    ["done", "agent", ""],
  );
  assert.deepEqual(state(), before);
  assert.equal(existsSync(xone.cue.file("hook")), false);
});

test("a child gets the usual variables and those that the config passes, and no others", async (t) => {
  const xone = await play(
    t,
    { pass_env: ["WANTED"] },
    { WANTED: "yes", ANTHROPIC_API_KEY: "dummy", GIT_DIR: "/nowhere" },
  );
  const seen = fileOn(await xone.finish(repository(), script("env > seen")), "seen");
  assert.match(seen, /^WANTED=yes$/m);
  assert.doesNotMatch(seen, /ANTHROPIC|GIT_DIR|XONE_HOME/);
});
