import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, lstatSync, mkdirSync, readFileSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { changed, fileOn, play, refusal, script } from "../../support/play.ts";
import { commit, git, repository, scratch, writeFiles } from "../../support/scratch.ts";
import { startXone } from "../../support/xone.ts";

const MB = 1024 * 1024;

test("what cannot become a task is refused with the fix, and nothing is queued", async (t) => {
  const keyed = { kind: "model", provider: "anthropic", model: "m" };
  const xone = await play(t, { agents: { keyed } });
  const project = repository();
  const empty = scratch();
  git(empty, "init", "-q");
  const detached = repository();
  git(detached, "switch", "-q", "--detach");
  const crowded = repository();
  git(crowded, "branch", "xone");
  writeFiles(project, { "new/package.json": "{}", "new/xone.toml": "" });

  for (const [params, code, message] of [
    [{ project: scratch() }, "not-a-repository", /not in a git repository/],
    [{ project: join(project, "nowhere") }, "not-a-repository", /not a folder/],
    [{ project: "relative" }, "invalid", /absolute/],
    [{ project: empty }, "no-commit", /no commit/],
    [{ project: join(project, "new") }, "no-commit", /new is in no commit/],
    [{ project: detached }, "invalid", /No branch is checked out/],
    [{ project: crowded }, "invalid", /named "xone"/],
    [{ project: repository({ "xone.toml": null }) }, "no-checks", /No check/],
    [{ project: repository({ "xone.toml": "check = []" }) }, "config", /unknown key "check"/],
    [{ onto: "main~0" }, "not-found", /no branch named/],
    [{ onto: "--all" }, "not-found", /no branch named/],
    [{ brief: " \n" }, "invalid", /brief is empty/],
    [{ brief: "x".repeat(MB + 1) }, "limit", /1 MB/],
    [{ agent: "nobody" }, "no-agent", /no agent named "nobody"/],
    [{ judge: "nobody" }, "no-agent", /no agent named "nobody"/],
    [{ agent: "keyed" }, "no-agent", /ANTHROPIC_API_KEY/],
    [{ check: ["true"], noCheck: true }, "invalid", /both/],
    [{ colour: "red" }, "invalid", /unknown param "colour"/],
  ]) {
    await assert.rejects(xone.call("task.add", { project, brief: "Work", ...params }), refusal(code, message));
  }
  assert.deepEqual(await xone.call("task.list", { all: true }), []);
});

test("without an agent, add says how to get one", async (t) => {
  const xone = await startXone(t);
  await assert.rejects(xone.add(repository()), { data: { code: "no-agent", next: "xonectl init" } });
});

test("a dirty checkout is fine, and add says that its edits are not included", async (t) => {
  const xone = await play(t);
  const project = repository({ "src/a.txt": "committed" });
  assert.deepEqual((await xone.add(project)).notes, []);
  writeFiles(project, { "src/a.txt": "edited" });
  const { id, notes, project: found } = await xone.add(join(project, "src"), script("cp src/a.txt seen"));
  assert.equal(found, project);
  assert.match(notes.join(), /Uncommitted edits .* not included/);
  assert.equal(fileOn(await xone.settled(id), "seen"), "committed");
});

test("a task starts from the tip that its target has at dispatch, on a branch that nothing else has", async (t) => {
  const xone = await play(t);
  const project = repository();
  git(project, "switch", "-qc", "release");
  git(project, "switch", "-q", "main");
  await xone.call("queue.pause");
  const added = await xone.add(project, script("touch a"), { onto: "release" });
  git(project, "branch", added.branch);
  git(project, "switch", "-q", "release");
  const tip = commit(project, { later: "" });
  await xone.call("queue.resume");

  const task = await xone.settled(added.id);
  assert.deepEqual([task.target, task.base, task.branch, changed(task)], ["release", tip, `${added.branch}-2`, ["a"]]);
  assert.equal(git(project, "rev-parse", added.branch), git(project, "rev-parse", "main"));
});

test("attachments are copied at add, read-only and outside the project, and are listed after every request", async (t) => {
  const xone = await play(t);
  const [project, files] = [repository(), scratch()];
  writeFiles(files, { "one/notes.txt": "first", "two/notes.txt": "second", "line\nbreak": "third", real: "linked" });
  symlinkSync(join(files, "real"), join(files, "link"));
  await xone.call("queue.pause");
  const attach = ["one/notes.txt", "two/../two/notes.txt", "line\nbreak"].map((name) => `${files}/${name}`);
  const { id } = await xone.add(project, script("touch a"), { attach });
  writeFiles(files, { "one/notes.txt": "changed since" });
  await xone.call("queue.resume");
  await xone.settled(id);
  await xone.call("task.feedback", { id, text: "See the link", attach: [join(files, "link")] });

  const { attachments, folder } = await xone.settled(id);
  assert.deepEqual(
    attachments.map(({ name }) => name),
    ["notes.txt", "notes-2.txt", "line_break", "link"],
  );
  assert.deepEqual(
    attachments.map(({ path }) => readFileSync(path, "utf8")),
    ["first", "second", "third", "linked"],
  );
  for (const { path } of attachments) {
    assert.equal(dirname(path), join(folder, "attachments"));
    assert.ok(!path.startsWith(project) && lstatSync(path).isFile() && (lstatSync(path).mode & 0o222) === 0);
  }
  assert.ok(xone.prompt(id, 1).trimEnd().endsWith(attachments[2].path));
  assert.ok(
    xone
      .prompt(id, 2)
      .trimEnd()
      .endsWith(attachments.map(({ path }) => `- ${path}`).join("\n")),
  );
});

test("an attachment past a limit, or that is no regular file, is refused and leaves nothing behind", async (t) => {
  const xone = await play(t);
  const [project, files] = [repository(), scratch()];
  const sized = (name, bytes) => {
    writeFileSync(join(files, name), "");
    truncateSync(join(files, name), bytes);
    return join(files, name);
  };
  mkdirSync(join(files, "folder"));
  execFileSync("mkfifo", [join(files, "pipe")]);
  for (const [attach, code, message] of [
    [[sized("small", 1), sized("big", 20 * MB + 1)], "limit", /20 MB/],
    [["a", "b", "c"].map((name) => sized(name, 17 * MB)), "limit", /50 MB/],
    [[join(files, "folder")], "invalid", /not a regular file/],
    [[join(files, "pipe")], "invalid", /not a regular file/],
    [[join(files, "missing")], "not-found", /does not exist/],
  ]) {
    await assert.rejects(xone.add(project, "Work", { attach }), refusal(code, message));
  }
  assert.equal(existsSync(join(xone.home, "tasks")), false);
});
