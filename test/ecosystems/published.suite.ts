import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { call, say, scriptedModel, together } from "../support/model.ts";
import { commit, git, scratch } from "../support/scratch.ts";
import { run, startXone } from "../support/xone.ts";

const UNREACHABLE = /\b(ENOTFOUND|EAI_AGAIN|ECONN\w+|ETIMEDOUT|E\w+UNREACH|ENOTCACHED|FETCH_ERROR|E5\d\d)\b/;

/** Makes a repository of a published package. */
async function unpack(tarball) {
  const folder = scratch();
  assert.equal((await run(["tar", "xzf", tarball, "-C", folder, "--strip-components=1"])).code, 0);
  git(folder, "init", "-qb", "main");
  commit(folder, {}, "As published");
  return folder;
}

/** One `edit` call for each hunk of the difference in `path`. */
function edits(folder, path) {
  const hunks = git(folder, "diff", "HEAD", "FETCH_HEAD", "--", path).split(/^@@.*\n/m);
  return hunks.slice(1).map((hunk) => {
    const lines = hunk.replace(/\n$/, "").split("\n");
    const side = (sign) => lines.flatMap((line) => ([" ", sign].includes(line[0]) ? `${line.slice(1)}\n` : []));
    return call("edit", { path, old: side("-").join(""), new: side("+").join("") });
  });
}

/** The daemon has a HOME of its own, so it is told how this machine's npm reaches the registry. */
async function npmEnvironment() {
  const network = Object.entries(process.env).filter(([name]) => /_PROXY$|^SSL_CERT_|_CA_CERTS$/i.test(name));
  const settings = ["registry", "cafile", "cache"].map(async (name) => {
    return [`npm_config_${name}`, (await run(["npm", "config", "get", name])).stdout.trim()];
  });
  return Object.fromEntries([...network, ...(await Promise.all(settings)).filter(([, value]) => value !== "null")]);
}

test("minimist 1.2.5 becomes 1.2.6: the new test fails, a repair makes the fix, and the task is done", async (t) => {
  const downloads = scratch();
  const quickly = ["--fetch-retries=0", "--fetch-timeout=20000"];
  const pack = await run(["npm", "pack", ...quickly, "minimist@1.2.5", "minimist@1.2.6"], { cwd: downloads });
  const [fault] = pack.stderr.match(UNREACHABLE) ?? [];
  if (pack.code !== 0 && fault) return t.skip(`the npm registry cannot be reached (${fault})`);
  assert.equal(pack.code, 0, pack.stderr);
  const project = await unpack(join(downloads, "minimist-1.2.5.tgz"));
  const fixed = await unpack(join(downloads, "minimist-1.2.6.tgz"));
  // A third repository holds both, so that the project never sees the answer.
  const both = await unpack(join(downloads, "minimist-1.2.5.tgz"));
  git(both, "fetch", "-q", fixed);

  const model = await scriptedModel(t, [
    call("read", { path: "test/proto.js" }),
    together(...edits(both, "test/proto.js")),
    say("I added the tests."),
    together(...["index.js", "package.json", "readme.markdown"].flatMap((path) => edits(both, path))),
    say("A key named constructor no longer reaches a function's prototype."),
  ]);
  const xone = await startXone(t, { agents: { local: model.agent() } }, await npmEnvironment());
  const checkout = () => ({
    head: git(project, "rev-parse", "--symbolic-full-name", "HEAD", "main^{commit}"),
    changes: git(project, "status", "--short", "--ignored"),
    names: readdirSync(project),
    config: readFileSync(join(project, ".git/config"), "utf8"),
  });
  const before = checkout();

  const { id } = await xone.add(project, "Stop prototype pollution through `constructor`, and release it as 1.2.6");
  // Installing the package's old test runner twice can take minutes.
  await xone.cli(["wait", id]);
  const task = await xone.get(id);

  assert.equal(task.state, "done", task.reason?.message);
  assert.deepEqual(
    task.turns.map(({ purpose }) => purpose),
    ["brief", "repair"],
  );
  const checks = (await xone.events(id)).filter(({ type, setup, trial }) => type === "check" && !setup && !trial);
  assert.deepEqual([checks[0].command, checks[0].status, checks.at(-1).status], ["npm test", "failed", "passed"]);
  assert.equal(task.evidence.proof.result, "fails-before");
  assert.match(model.requests[3].last, /proto/);
  assert.deepEqual([task.evidence.verdict, task.caveats], ["pass", []]);
  assert.equal(git(project, "rev-parse", `${task.branch}^{tree}`), git(fixed, "rev-parse", "HEAD^{tree}"));
  assert.deepEqual(checkout(), before);
});
