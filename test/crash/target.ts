import assert from "node:assert/strict";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { hook, owned } from "../daemon/landing/stage.ts";
import { git, writeFiles } from "../support/scratch.ts";
import { CHECK } from "./agents.ts";

const MINE = { "staged.txt": "staged", "README.md": "edited", untracked: "mine", holder: "ignored" };
const STATUS = [" M README.md", "A  staged.txt", "?? untracked", "!! holder"].join("\n");

/** Two dirty checkouts. One has the target checked out, and the other has a commit hook. */
export function makeProjects() {
  const projects = [1, 2].map(() =>
    owned({ check: CHECK, toml: "parallel = 2\n", files: { ".gitignore": "holder\n" } }),
  );
  git(projects[1], "switch", "-qc", "elsewhere");
  hook(projects[1], "pre-commit", "true");
  for (const project of projects) {
    writeFiles(project, MINE);
    git(project, "add", "staged.txt");
  }
  return projects;
}

/** What git tells the person to do after it was killed. xone cannot know that a lock of theirs is stale. */
export function removeLocks(project) {
  const names = [
    ...readdirSync(join(project, ".git")).filter((name) => name.endsWith(".lock")),
    "refs/heads/main.lock",
  ];
  for (const name of names) rmSync(join(project, ".git", name), { force: true });
}

/** The store and the target agree on what has landed, the target is green, and the person's edits are as they were. */
export function checkTarget(project, tasks) {
  assert.equal(git(project, "status", "--porcelain", "--ignored"), STATUS, "The checkout changed");
  for (const [name, content] of Object.entries(MINE)) assert.equal(readFileSync(join(project, name), "utf8"), content);

  const log = git(
    project,
    "log",
    "--reverse",
    "--format=%H %(trailers:key=Xone-Task,key=Xone-Undo,separator=)",
    "main",
  );
  const standing = new Map();
  for (const [, commit, verb, id] of log.matchAll(/^(\w+) Xone-(\w+): (\d+)/gm)) {
    assert.equal(standing.has(Number(id)), verb === "Undo", `Task ${id} was landed or undone twice`);
    if (!standing.delete(Number(id))) standing.set(Number(id), commit);
  }

  const files = git(project, "ls-tree", "--name-only", "main").split("\n");
  assert.ok(!files.includes("broken"), "The target fails its check");
  for (const { id, landed, evidence } of tasks) {
    const own = files.filter((name) => name.startsWith(`t${id}-`));
    assert.equal(landed, standing.get(id) ?? landed, `The landing of task ${id} is not recorded`);
    assert.ok(own.length === 0 || standing.has(id), `Work of task ${id} is on the target unlanded`);
    if (!landed) continue;
    assert.ok(log.includes(landed), `The landing of task ${id} is not in the target`);
    // Apart from its own files, a task can only have removed `broken`.
    if (evidence) assert.ok(evidence.changes.files - own.length <= 1, `Task ${id} landed without all its work`);
  }
}
