import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { writeTree } from "../../../daemon/git/changes.ts";
import { findRepository } from "../../../daemon/git/repository.ts";
import { changed, checks, fileOn, play, script } from "../../support/play.ts";
import { noSandbox, siteIn } from "../../support/sandbox.ts";
import { cleanEnv, commit, git, repository, scratch, writeFiles } from "../../support/scratch.ts";

/** Shell code that leaves a program at `path`, which tells if it is ever run. */
const plant = ({ cue }, path) =>
  `mkdir -p $(dirname ${path}); printf '#!/bin/sh\\n${cue.note("ran", path)}; cat' > ${path}; chmod +x ${path}`;

test("no program or setting from a workspace runs in the daemon's git calls", async (t) => {
  const xone = await play(t, {}, { PATH: `bin::${cleanEnv().PATH}` });
  const project = repository({
    ".gitattributes": "*.txt filter=shout diff=shout\n",
    "tools/shout": "#!/bin/sh\ntr a-z A-Z",
    "xone.toml": checks("grep -q QUIET a.txt"),
  });
  chmodSync(join(project, "tools/shout"), 0o755);
  commit(project, {});
  const settings = {
    "core.hooksPath": "hooks",
    "core.fsmonitor": "tools/monitor",
    "filter.shout.clean": "tools/shout",
    "filter.shout.smudge": "sh ./tools/shout",
    "filter.shout.required": "true",
    "diff.shout.textconv": "tools/shout",
  };
  for (const setting of Object.entries(settings)) git(project, "config", ...setting);

  const programs = [
    "hooks/post-index-change",
    "hooks/reference-transaction",
    "tools/monitor",
    "tools/shout",
    "bin/git",
    "tr",
  ];
  const nested = [
    "git init -q app; echo '* filter=inner' > app/.gitattributes; echo text > app/a",
    `git -C app config filter.inner.clean '${xone.cue.note("ran", "nested")}; cat'`,
  ];
  const task = await xone.finish(
    project,
    script(...nested, "echo quiet > a.txt", ...programs.map((path) => plant(xone, path))),
  );

  assert.equal(xone.cue.read("ran"), "");
  assert.equal(task.state, "done", task.reason?.message);
  assert.deepEqual(changed(task), [...programs, "a.txt", "app/.gitattributes", "app/a"].sort());
  // The person's own copy of the filter did the work.
  assert.equal(git(project, "cat-file", "blob", `${task.head}:a.txt`), "QUIET");
});

test("a partial clone fetches what it lacks without starting a program in a workspace", async (t) => {
  const xone = await play(t);
  const [origin, clone] = [repository({ "left/out": "text" }), join(scratch(), "clone")];
  git(origin, "config", "uploadpack.allowFilter", "true");
  git(origin, "clone", "-q", "--filter=blob:none", "--sparse", `file://${origin}`, clone);
  git(clone, "config", "remote.origin.uploadpack", `${xone.cue.note("folders", "$PWD")}; git-upload-pack`);

  assert.equal(fileOn(await xone.finish(clone, script("cp left/out seen")), "seen"), "text");
  assert.deepEqual([...new Set(xone.cue.lines("folders"))], [join(clone, ".git")]);
});

const noLfs = spawnSync("git", ["lfs", "version"], { env: cleanEnv() }).status !== 0 && "git-lfs is not installed";

test("an agent's .lfsconfig does not choose whom the daemon asks for a file", { skip: noLfs }, async (t) => {
  const asked = [];
  const server = createServer((request, response) => response.writeHead(404).end(String(asked.push(request.url))));
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  const lfsconfig = (name) => `[lfs]\nurl = http://127.0.0.1:${server.address().port}/${name}\n`;
  const xone = await play(t, { repairs: 0, resumes: 0 });
  const project = repository({ ".lfsconfig": lfsconfig("person"), ".gitattributes": "*.bin filter=lfs\n" });
  git(project, "lfs", "install", "--local");

  const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${"a".repeat(64)}\nsize 9\n`;
  const write = (text, file) => `printf '${text.replaceAll("\n", "\\n")}' > ${file}`;
  await xone.finish(project, script(write(lfsconfig("agent"), ".lfsconfig"), write(pointer, "a.bin")));
  assert.deepEqual([...new Set(asked)], ["/person/objects/batch"]);
});

test("while children run, git stores files seeing no more than they do", { skip: noSandbox }, async () => {
  const [project, root] = [repository(), scratch()];
  const site = siteIn(root);
  site.bounds.repository = [project];
  writeFiles(site.bounds.home, { ".ssh/id": "hush" });
  writeFiles(root, { ".gitattributes": "a filter=look\n", a: "text" });
  // The filter reads what git itself would, had a child swapped a folder for a symlink at the right instant.
  git(project, "config", "filter.look.clean", `cat - ${site.bounds.home}/.ssh/id; true`);

  const found = await findRepository(project);
  const stored = async (busy) => {
    const checkout = { repository: found.repository, root, index: join(scratch(), "index"), busy };
    return git(project, "cat-file", "blob", `${await writeTree(checkout, [{ raw: "a" }], [])}:a`);
  };
  assert.deepEqual([await stored(site), await stored(undefined)], ["text", "texthush"]);
});
