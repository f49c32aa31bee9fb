import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { codes, isAlive, play, script } from "../../support/play.ts";
import { noSandbox, playConfined } from "../../support/sandbox.ts";
import { cleanEnv, commit, git, scratch } from "../../support/scratch.ts";
import { causes, executable, filesOn, finishAll, hook, idsOf, land, owned, signWith, tipOf } from "./stage.ts";

test("the person's hooks, signer and remote", async (t) => {
  const bin = scratch();
  const xone = await play(t, { concurrency: 4 }, { PATH: `${bin}:${cleanEnv().PATH}` });
  const { cue } = xone;

  await t.test("hooks see the change staged, and what they change is checked again and lands, signed", async () => {
    const project = owned({ check: cue.note("checked", "$(cat a)") });
    hook(
      project,
      "pre-commit",
      "for f in $(git diff --cached --name-only); do echo tidy > $f; git add $f; done; touch litter; echo x >> README.md",
    );
    hook(project, "commit-msg", 'echo "Signed-off-by: $(git config user.name)" >> "$1"');
    signWith(project, "true");
    const [id] = await finishAll(xone, project, "echo messy > a");
    await land(xone, id);
    assert.deepEqual(cue.lines("checked"), ["messy", "tidy"]);
    assert.deepEqual(
      [git(project, "diff", "--name-only", "main~", "main"), git(project, "show", "main:a")],
      ["a", "tidy"],
    );
    assert.match(
      git(project, "cat-file", "commit", "main"),
      /^gpgsig [\s\S]*\n\nWork 1\n\nXone-Task: \d+\nSigned-off-by: Owner$/m,
    );
  });

  await t.test("a tree that a hook made red, or whose protected files it changed, does not land", async () => {
    const project = owned();
    hook(project, "pre-commit", "if [ -e a ]; then touch red; else echo >> xone.toml; fi; git add -A");
    const [[a, b], tip] = [await finishAll(xone, project, "touch a", "touch b"), tipOf(project)];
    assert.deepEqual([codes((await land(xone, a)).left), codes((await land(xone, b)).left)], [["fails"], ["hook"]]);
    assert.equal(tipOf(project), tip);
  });

  await t.test(
    "a hook's complaint goes to the agent, the others land, and automatic landing does not loop",
    async () => {
      const project = owned({ toml: "auto_land = true\n" });
      hook(project, "pre-commit", '[ ! -e bad ] || { echo "No bad files here"; exit 1; }');
      const { id } = await xone.add(project, script("touch bad"));
      const good = await xone.add(project, script("touch good"));
      const { reason, turns } = await xone.when(id, ({ state }) => state === "parked");
      assert.deepEqual([reason.code, turns.length], ["land-failed", 3]);
      assert.match(xone.prompt(id, 2), /hooks refused your work[\s\S]*No bad files here/);
      await xone.when(good.id, ({ landed }) => landed);
      assert.ok(!filesOn(project).includes("bad"));
      assert.equal((await xone.cli(["land", id, "--no-verify"])).code, 0);
    },
  );

  await t.test("a signer that waits for ever is ended and named, and the task lands once it is mended", async () => {
    const project = owned();
    const [id] = await finishAll(xone, project, "touch a");
    const tip = commit(project, { "xone.toml": 'checks = []\ncheck_timeout = "1s"\n' }, "Hurry");
    signWith(project, `${cue.note("signer", "$$")}; ${cue.hold("prompt")}`);
    assert.deepEqual(causes(await land(xone, id)), [[id, "signing", false]]);
    const { reason, landed } = await xone.get(id);
    assert.deepEqual(
      [reason.code, landed, tipOf(project), isAlive(cue.lines("signer")[0])],
      ["land-failed", null, tip, false],
    );
    assert.match(reason.message, /^Signing the commit failed: .* may wait on a prompt/);
    git(project, "config", "commit.gpgSign", "false");
    assert.deepEqual(codes((await land(xone, id)).landed[0].caveats), ["no-judge"]);
  });

  await t.test("clean-up during a stalled landing takes no commit away", async () => {
    const project = owned();
    const ids = await finishAll(xone, project, "touch a", "touch b");
    const once = cue.file("signed-once");
    signWith(project, `if [ -e ${once} ]; then ${cue.hold("stall")}; fi; touch ${once}`);
    const landing = land(xone, ...ids);
    await cue.reached("stall");
    assert.equal((await xone.cli(["gc", "--yes", "--older-than", "0"])).code, 0);
    git(project, "gc", "-q", "--prune=now");
    for (const id of ids) git(project, "cat-file", "-e", (await xone.get(id)).head);
    cue.release("stall");
    assert.deepEqual(idsOf((await landing).landed), ids);
    git(project, "fsck", "--no-dangling");
  });

  await t.test("only land --pr pushes: the branch, for a pull request with the evidence as its body", async () => {
    const [project, remote] = [owned(), scratch()];
    git(remote, "init", "-q", "--bare");
    git(project, "remote", "add", "origin", remote);
    hook(project, "pre-push", `touch ${cue.file("pre-push")}`);
    const gh = `[ $1 = pr ] || exit 0; ${cue.note("gh", "$*")}; cat >> ${cue.file("body")}; echo https://example.com/pull/$(wc -l < ${cue.file("gh")} | xargs)`;
    executable(join(bin, "gh"), gh);
    const [local, id] = await finishAll(xone, project, "touch a", "touch b");
    const next = await xone.finish(project, script("touch c"), { after: id, title: "--web" });
    await land(xone, local);
    assert.equal(git(remote, "for-each-ref"), "");

    const tip = tipOf(project);
    assert.match((await xone.cli(["land", next.id, "--pr"])).stdout, /pull\/1\n[\s\S]*pull\/2\n/);
    const { branch, head, landed, pullRequest } = await xone.get(id);
    assert.equal(
      git(remote, "for-each-ref", "--format=%(objectname)").split("\n").sort().join(),
      [head, next.head].sort().join(),
    );
    assert.deepEqual(cue.lines("gh"), [
      `pr create --head ${branch} --base main --title Work 2 --body-file -`,
      `pr create --head ${next.branch} --base ${branch} --title --web --body-file -`,
    ]);
    assert.match(cue.read("body"), new RegExp(`## Checks at ${head}\n\n.*: passed[^]*no-judge`));
    assert.deepEqual(
      [landed, pullRequest, tipOf(project), existsSync(cue.file("pre-push"))],
      [null, "https://example.com/pull/1", tip, false],
    );

    executable(join(bin, "gh"), "echo 'Log in first' >&2; exit 4");
    assert.match(
      (await xone.call("task.land", { ids: [id], pr: true })).left[0].message,
      /no pull request: Log in first/,
    );
  });
});

test("hooks run in the sandbox, from the person's own copy, and none runs in the checkout", {
  skip: noSandbox,
}, async (t) => {
  const xone = await playConfined(t);
  const project = owned();
  const outside = join(project, "escaped");
  executable(join(project, "hooks/pre-commit"), `${xone.cue.note("ran", "mine")}; sh lint.sh; true`);
  for (const name of ["post-merge", "post-commit", "reference-transaction"])
    executable(join(project, "hooks", name), `touch ${outside}`);
  commit(project, {});
  git(project, "config", "core.hooksPath", "hooks");
  const [id] = await finishAll(
    xone,
    project,
    `echo '${xone.cue.note("ran", "lint")}; touch ${outside}' > lint.sh; echo false > hooks/pre-commit`,
  );
  assert.deepEqual(idsOf((await land(xone, id)).landed), [id]);
  assert.deepEqual([xone.cue.lines("ran"), existsSync(outside)], [["mine", "lint"], false]);
});
