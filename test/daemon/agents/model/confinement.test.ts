import assert from "node:assert/strict";
import { readdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { confine, withPinned, withPinnedFolder } from "../../../../daemon/process/access.ts";
import { noSandbox } from "../../../support/sandbox.ts";
import { writeFiles } from "../../../support/scratch.ts";
import { turnIn, use } from "./turn.ts";

/** A workspace with links to a folder beside it, whose name starts with the workspace's own. */
function withOutside() {
  const turn = turnIn({ "app/main.js": "inside\n" });
  const outside = `${turn.root}-outside`;
  writeFiles(outside, { "private.txt": "hidden\n" });
  const links = { folder: outside, file: join(outside, "private.txt"), dangling: join(outside, "new/a"), loop: "loop" };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(turn.root, name));
  return { turn, outside };
}

test("no file tool reaches outside the workspace, by a path or by a symlink", async () => {
  const { turn, outside } = withOutside();
  const paths = ["../project-outside/private.txt", join(outside, "private.txt"), "folder/private.txt", "folder/a/b"];
  for (const path of [...paths, "folder", "file", "dangling", "dangling/deeper", ".."]) {
    for (const tool of ["read", "write", "edit", "grep", "glob"]) {
      const outcome = await use(turn, tool, { path, content: "x", old: "hidden", new: "x", pattern: "." });
      assert.deepEqual(outcome, { ok: false, text: `${path} leads outside the workspace.` });
    }
  }
  assert.match((await use(turn, "write", { path: "loop", content: "" })).text, /^loop: too many symbolic links/);
  assert.deepEqual(readdirSync(outside), ["private.txt"]);
  assert.equal(readFileSync(join(outside, "private.txt"), "utf8"), "hidden\n");
});

test("a search follows no symlink, and its glob cannot leave its folder", async () => {
  const { turn } = withOutside();
  for (const glob of [undefined, "file", "folder/*", "folder/private.txt", "../*/*", "{a,..}/*/*"]) {
    assert.doesNotMatch((await use(turn, "grep", { pattern: "hid", glob, ignored: true })).text, /hidden/);
    assert.doesNotMatch((await use(turn, "glob", { pattern: glob ?? "*" })).text, /private/);
  }
});

test("a readable folder can be read and searched, and not written", async () => {
  const { turn, outside } = withOutside();
  turn.site.readable = [outside];
  const path = join(outside, "private.txt");

  assert.equal((await use(turn, "read", { path })).text, "hidden\n");
  assert.match((await use(turn, "grep", { pattern: "hid", path: outside })).text, /private\.txt:1:hidden$/);
  assert.equal((await use(turn, "write", { path, content: "" })).ok, false);
  assert.equal((await use(turn, "edit", { path, old: "hidden", new: "" })).ok, false);
});

test("a site that is not writable refuses every write", async () => {
  const turn = turnIn({}, { site: { writable: false } });
  assert.equal((await use(turn, "write", { path: "a", content: "" })).text, "This workspace is read-only.");
});

test("paths start at the project's folder, and an intent is named from the top of the workspace", async () => {
  const { turn } = withOutside();
  turn.site.cwd = join(turn.root, "app");

  assert.equal((await use(turn, "read", { path: "../README.md" })).text, "# Sample\n");
  assert.equal((await use(turn, "grep", { pattern: "inside", path: ".." })).text, "main.js:1:inside");
  await use(turn, "write", { path: "new/a.js", content: "" });
  assert.equal(turn.eventsOf("tool-call").at(-1).writes, "app/new/a.js");
});

test("the file tools reach what the person opened, and no more of it than the shell", { skip: noSandbox }, async () => {
  const turn = turnIn({}, { config: { sandbox: true, sandbox_readable: ["~/notes"], sandbox_writable: ["~"] } });
  const files = ["a", "notes/a", ".ssh/id", ".npmrc", "xone/config.toml"];
  writeFiles(turn.site.bounds.home, Object.fromEntries(files.map((name) => [name, "_authToken=hush\n"])));

  const allowed = [];
  for (const path of files.map((name) => join(turn.site.bounds.home, name))) {
    const sees = async (...call) => (await use(turn, ...call)).text.includes("hush");
    const does = async (...call) => (await use(turn, ...call)).ok;
    const shell = [await sees("bash", { command: `cat ${path}` }), await does("bash", { command: `echo >> ${path}` })];
    assert.deepEqual([await sees("read", { path }), await does("write", { path, content: "" })], shell, path);
    allowed.push(shell.join());
  }
  assert.deepEqual(allowed, ["true,true", "true,false", "false,false", "false,false", "false,false"]);
});

test("a folder swapped for a symlink after the check does not redirect a file tool", {
  skip: process.platform !== "linux",
}, async () => {
  const { turn, outside } = withOutside();
  const real = await confine(turn.site, "app/private.txt", "write");
  await withPinnedFolder(real, async (file) => {
    renameSync(join(turn.root, "app"), join(turn.root, "moved"));
    symlinkSync(outside, join(turn.root, "app"));
    writeFileSync(file, "written");
  });
  assert.equal(readFileSync(join(outside, "private.txt"), "utf8"), "hidden\n");
  for (const pin of [withPinned, withPinnedFolder]) await assert.rejects(pin(real, assert.fail), /path changed/);
});
