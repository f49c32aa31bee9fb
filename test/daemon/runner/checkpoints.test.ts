import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { cleanEnv, git, repository, scratch, writeFiles } from "../../support/scratch.ts";

// The daemon's git takes its environment when it is loaded.
const home = scratch();
process.env = { ...cleanEnv(home), NODE_TEST_CONTEXT: process.env.NODE_TEST_CONTEXT ?? "" };
const { UserConfig } = await import("../../../daemon/config/user.ts");
const { locateProject } = await import("../../../daemon/project/locate.ts");
const { Checkpoints } = await import("../../../daemon/runner/checkpoints.ts");
const { getTaskRefs, readWork, withHead } = await import("../../../daemon/runner/work.ts");
const { prepare } = await import("../../../daemon/workspace/prepare.ts");
const { Workspace } = await import("../../../daemon/workspace/workspace.ts");
const { resolvePaths } = await import("../../../shared/paths.ts");
const { noSandbox } = await import("../../support/sandbox.ts");

test("a checkpoint stores files from inside the sandbox unless no child can be running", {
  skip: noSandbox,
}, async (t) => {
  writeFiles(home, { ".netrc": "hidden from children\n" });
  const folder = repository({ ".gitattributes": "a filter=where\n" });
  git(folder, "config", "filter.where.clean", "cat; grep -qs hidden ~/.netrc && echo outside || echo inside");
  const { project } = await locateProject(folder);
  const task = { id: 1, target: "main", branch: "xone/1-a", base: null, head: null };
  const work = await readWork(project, task, null);
  const workspace = new Workspace("1/agent-1", join(scratch(), "agent-1"));
  await prepare(workspace, { project, commit: work.line.head, ...getTaskRefs(work) }, t.signal);

  const commits = [];
  const journal = { addCheckpoint: (_, commit) => commits.push(commit), emit: ({ text }) => assert.fail(text) };
  const paths = resolvePaths({ XONE_HOME: join(home, "xone") });
  const attempt = { task, journal, paths, config: UserConfig.parse({}), folder: scratch(), scrub: String };
  const checkpoints = new Checkpoints(attempt, work, workspace, 1, () => {});
  t.after(() => checkpoints.close());
  for (const still of [undefined, true, undefined]) {
    appendFileSync(join(workspace.root, "a"), "x");
    await checkpoints.take(still);
  }
  assert.deepEqual(
    commits.map((commit) => git(folder, "show", `${commit}:a`)),
    ["xinside", "xxoutside", "xxxinside"],
  );

  const moved = await withHead(work, { ...task, base: commits[0], head: commits[2] });
  assert.deepEqual([moved.line.base, moved.line.head, moved.files[0].status], [commits[0], commits[2], "modified"]);
});
