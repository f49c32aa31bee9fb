import assert from "node:assert/strict";
import { readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { cleanEnv, commit, git, repository, scratch, writeFiles } from "../../support/scratch.ts";

// The daemon's git takes its environment when it is loaded.
Object.assign(process.env, cleanEnv(), { GIT_CONFIG_GLOBAL: "/dev/null" });
const { writeCommit } = await import("../../../daemon/git/commit.ts");
const { changedFiles } = await import("../../../daemon/git/diff.ts");
const { readGitConfig } = await import("../../../daemon/git/config.ts");
const { treeOf } = await import("../../../daemon/git/facts.ts");
const { Outline } = await import("../../../daemon/git/outline.ts");
const { findRepository } = await import("../../../daemon/git/repository.ts");
const { openRepository, verifyRepository } = await import("../../../daemon/project/project.ts");

const open = async (folder) => (await findRepository(folder)).repository;
const tipOf = (folder) => git(folder, "rev-parse", "HEAD");
const taskIn = (root, project = root) => ({ id: 1, root, project, origin: tipOf(root), base: null });
const MISSING = { code: "project-missing" };

for (const format of ["sha1", "sha256"]) {
  test(`with ${format} ids, git's answer is remembered for ids, never for a name, and never for another question`, async () => {
    const folder = repository({}, { init: [`--object-format=${format}`] });
    const [project, first] = [await open(folder), tipOf(folder)];
    const changes = async (from, to) => (await changedFiles(project, from, to)).map((file) => file.status);
    const treeBefore = await treeOf(project, "main");
    const second = commit(folder, { a: "text\n" });
    const tree = await treeOf(project, "main");
    assert.notEqual(tree, treeBefore);
    assert.deepEqual([await changes(first, tree), await changes(tree, first)], [["added"], ["deleted"]]);
    const written = await writeCommit(project, { tree, parents: [second], message: "Same files\n" });

    // From here on git itself can answer nothing.
    rmSync(join(folder, ".git/HEAD"));
    assert.deepEqual([await treeOf(project, written), await changes(first, written)], [tree, ["added"]]);
    await assert.rejects(treeOf(project, "main"));
  });
}

test("no answer of git's outlasts its repository or its attributes, and no failure is remembered", async () => {
  const folder = repository();
  const [project, first, second] = [await open(folder), tipOf(folder), commit(folder, { "only-here": "text\n" })];
  const isBinary = async () => (await changedFiles(project, first, second))[0].binary;
  assert.equal(await isBinary(), false);
  writeFiles(folder, { ".git/info/attributes": "* -diff\n" });
  assert.equal(await isBinary(), true);
  rmSync(join(folder, ".git/info/attributes"));

  const config = readFileSync(join(folder, ".git/config"));
  writeFiles(folder, { ".git/config": "[broken" });
  for (const answer of [() => treeOf(project, second), () => readGitConfig(project)]) await assert.rejects(answer);
  writeFiles(folder, { ".git/config": config });
  await Promise.all([treeOf(project, second), readGitConfig(project)]);

  renameSync(folder, `${folder}.old`);
  await assert.rejects(treeOf(await open(repository({}, { folder })), second));
});

test("a stop ends its own question to git, and nobody else's", async () => {
  const folder = repository();
  const [project, tip] = [await open(folder), tipOf(folder)];
  const controller = new AbortController();
  const read = (signal) => Outline.read(project, tip, signal);
  const reads = Promise.allSettled([read(controller.signal), read(undefined), read(controller.signal)]);
  controller.abort();
  assert.deepEqual(
    (await reads).map(({ status }) => status),
    ["rejected", "fulfilled", "rejected"],
  );
  await assert.rejects(read(controller.signal));
});

test("a project's repository is remembered only for the same commit and top, and a stop is still heard", async () => {
  const task = taskIn(repository());
  assert.equal(await openRepository(task), await openRepository(task));
  await assert.rejects(openRepository({ ...task, base: "1".repeat(40) }), MISSING);
  await assert.rejects(openRepository({ ...task, root: scratch() }), MISSING);
  await assert.rejects(openRepository(task, AbortSignal.abort()), { name: "AbortError" });
  rmSync(join(task.root, ".git/HEAD"));
  await assert.rejects(verifyRepository(task), MISSING);
});

test("a project that has just been removed, replaced or given to another repository is not taken from memory", async () => {
  const other = repository({ other: "" });
  for (const change of [
    ({ root }) => rmSync(root, { recursive: true }),
    ({ root }) => rmSync(join(root, ".git"), { recursive: true }),
    ({ root }) => git(join(root, "apps"), "init", "-q"),
    ({ root }) => {
      rmSync(join(root, ".git/objects"), { recursive: true });
      git(root, "init", "-q");
    },
  ]) {
    const root = repository({ "apps/web/a": "" });
    const task = taskIn(root, join(root, "apps/web"));
    await openRepository(task);
    change(task);
    await assert.rejects(openRepository(task), MISSING, String(change));
  }

  const linked = join(scratch(), "linked");
  git(repository(), "worktree", "add", "-q", linked);
  const task = taskIn(linked);
  await openRepository(task);
  writeFileSync(join(linked, ".git"), `gitdir: ${other}/.git\n`);
  await assert.rejects(openRepository(task), MISSING);
});
