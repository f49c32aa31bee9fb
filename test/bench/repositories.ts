import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cleanEnv, commit, git, writeFiles } from "../support/scratch.ts";
import { shell } from "../support/xone.ts";
import { median, report, repositoryOf, startConfined, xonectl } from "./measure.ts";

const FILE_COUNT = 2000;

function createRefs(project, refCount) {
  const head = git(project, "rev-parse", "HEAD");
  const input = Array.from({ length: refCount }, (_, n) => `create refs/remotes/origin/topic-${n} ${head}\n`).join("");
  execFileSync("git", ["update-ref", "--stdin"], { cwd: project, env: cleanEnv(), input });
  git(project, "pack-refs", "--all");
}

/** Adds an npm workspace in which the second package depends on the first, and the others on nothing. */
function createPackages(project, packageCount) {
  git(project, "rm", "-q", "xone.toml");
  writeFiles(project, { "package.json": JSON.stringify({ private: true, workspaces: ["packages/*"] }) });
  for (let n = 0; n < packageCount; n++) {
    const manifest = { name: `p${n}`, scripts: { test: "true" }, dependencies: n === 1 ? { p0: "*" } : {} };
    writeFiles(project, { [`packages/p${n}/package.json`]: JSON.stringify(manifest) });
  }
  commit(project, { "packages/p0/xone.toml": 'setup = ""\n', "packages/p1/xone.toml": 'setup = ""\n' });
}

/** Times one task from `add` to done, through the CLI, in repositories of 2,000 files that differ in one respect. */
export async function benchmarkRepositories(t) {
  const write = "echo $XONE_TASK > out";
  const useGit = `${write}; git stash -qu; git switch -qc side; ${write}; git add -A; git commit -qm Side; git switch -q -; ${write}`;
  const xone = await startConfined(t, { agent: "write", agents: { write: shell(write), git: shell(useGit) } });
  const measure = async (label, customize, { directory = "", agent = "write", checkCount = 1 } = {}) => {
    const project = repositoryOf(FILE_COUNT);
    customize(project);
    const runTask = async () => {
      await xonectl(xone, "add", "Work", "--project", `${project}/${directory}`, "--agent", agent);
      await xonectl(xone, "wait", "--all");
    };
    report(`add → done, CLI, ${label}`, await median(9, runTask));
    const tasks = await xone.call("task.list", { project: `${project}/${directory}` });
    for (const { id, state, evidence } of tasks) {
      assert.deepEqual([state, evidence.checks.length], ["done", checkCount]);
      await xone.call("task.discard", { id });
    }
  };

  await measure("plain", () => {});
  await measure("the agent stashes and branches", () => {}, { agent: "git" });
  for (const count of [100, 10_000]) await measure(`${count} refs`, (project) => createRefs(project, count));
  for (const count of [100, 5000]) {
    const setup = `mkdir -p node_modules && cd node_modules && seq ${count} | xargs touch`;
    const files = { ".gitignore": "node_modules\n", "xone.toml": `setup = "${setup}"\nchecks = ["true"]\n` };
    await measure(`setup writes ${count} files`, (project) => commit(project, files));
  }
  for (const count of [5, 500]) {
    const options = { directory: "packages/p0", checkCount: 2 };
    await measure(`2 of ${count} packages run npm test`, (project) => createPackages(project, count), options);
  }
}
