import assert from "node:assert/strict";
import { test } from "node:test";
import { git, repository } from "../support/scratch.ts";
import { shell, startXone } from "../support/xone.ts";
import { json, onTerminal } from "./run.ts";

test("gc shows what it would free, and removes it only on a yes", async (t) => {
  const xone = await startXone(t, { agents: { a: shell("echo x > x") } });
  const project = repository();
  const [gone, inUse] = [await xone.finish(project, "Old idea"), await xone.finish(project, "In use")];
  for (const { id } of [gone, inUse]) await xone.call("task.discard", { id });
  git(project, "switch", "-q", inUse.branch);
  const gc = ["gc", "--older-than", "0"];
  const ids = async () => (await xone.call("task.list", { all: true })).map(({ id }) => id).sort();

  const piped = await xone.cli(gc);
  assert.match(piped.stdout, /KB +discarded task 1 +Old idea\n.*Kept discarded task 2.*checked out\n.*would free/s);
  assert.deepEqual([piped.code, /--yes/.test(piped.stderr)], [2, true]);
  assert.equal((await json(xone, gc)).error.code, "usage");
  assert.ok((await json(xone, [...gc, "--dry-run"])).bytes > 0);
  assert.equal((await onTerminal(xone, gc, { stdin: "\n" })).code, 1);
  assert.deepEqual(await ids(), [1, 2]);

  assert.match((await onTerminal(xone, gc, { stdin: "y\n" })).stdout, /Removed \d items and freed/);
  assert.deepEqual(await ids(), [2]);
  assert.match((await xone.cli(gc)).stdout, /nothing to remove/);
  git(project, "switch", "-q", "main");
  assert.match((await xone.cli([...gc, "--yes"])).stdout, /discarded task 2 .*\nRemoved 1 item /);
  assert.deepEqual(await ids(), []);
});
