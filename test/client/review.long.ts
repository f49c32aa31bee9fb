import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { stripVTControlCharacters } from "node:util";
import stringWidth from "string-width";
import { git, repository, scratch } from "../support/scratch.ts";
import { run, shell, startXone, XONECTL } from "../support/xone.ts";
import { json, onTerminal } from "./run.ts";

const withAgent = (t, script) => startXone(t, { repairs: 0, resumes: 0, agents: { script: shell(script) } });

test("show keeps what xone observed apart from what the agent claims", async (t) => {
  const xone = await withAgent(t, "echo x > new.txt; echo All tests pass.");
  const project = repository();
  await xone.finish(project, "Work", { check: ["echo 3 failures; exit 1"] });
  const [head, observed, claimed] = (await xone.cli(["show", 1])).stdout.split(
    /^(?:Observed by|Claimed by|Not checked).*$/m,
  );
  assert.match(head, /parked \(base-failing\)[\s\S]*Next: xonectl/);
  assert.match(observed, /A +\+1 -0 +new\.txt[\s\S]*✗ .*exit code 1.*\n +│ 3 failures/);
  assert.doesNotMatch(observed, /All tests pass/);
  assert.equal(claimed.trim(), "All tests pass.");

  rmSync(project, { recursive: true });
  assert.match((await xone.cli(["show", 1])).stdout, /The changes cannot be listed[\s\S]*All tests pass/);
});

test("caveats show wherever a done task is shown, however narrow the terminal", async (t) => {
  const xone = await withAgent(t, "echo x > x");
  await xone.finish(repository(), "A title that is long enough to need cutting on a phone", { noCheck: true });
  for (const args of [["ls"], ["show", 1], ["wait", 1], ["attach", 1], ["attach", 1, "--tail", 0], ["log", 1]]) {
    const { stdout } = await onTerminal(xone, args, { columns: 40 });
    for (const code of ["no-checks", "no-judge"]) assert.ok(stdout.includes(code), `${args} lacks ${code}`);
  }
});

test("a table is aligned and fits the terminal, with wide characters too", async (t) => {
  const xone = await withAgent(t, "true");
  await xone.call("queue.pause");
  const project = repository();
  for (const title of ["Short", "解析器".repeat(20), `Ship 👩‍💻 ${"é".repeat(60)}`]) await xone.add(project, title);
  const rows = stripVTControlCharacters((await onTerminal(xone, ["ls"], { columns: 50 })).stdout).split("\n");
  assert.deepEqual(
    rows.slice(1, 4).map((row) => stringWidth(row)),
    [50, 50, 50],
  );
});

test("colour is for a terminal only, and obeys NO_COLOR", async (t) => {
  const xone = await withAgent(t, "true");
  const coloured = ({ stdout }) => stdout.includes("\x1b[");
  assert.equal(coloured(await onTerminal(xone, ["status"])), true);
  assert.equal(coloured(await onTerminal(xone, ["status"], { env: { NO_COLOR: "1" } })), false);
  assert.equal(coloured(await xone.cli(["status"])), false);
});

test("escape codes from a person or an agent are shown and never executed", async (t) => {
  const print = String.raw`printf '\033]0;title\007'`;
  const xone = await withAgent(t, `${print}; ${print} > "file$(${print})"`);
  const code = "\x1b]0;title\x07";
  await xone.finish(repository({}, { folder: join(scratch(), code) }), `Brief ${code}`, {
    check: [`: '${code}'; ${print}; false`],
  });
  await xone.add(repository());
  const views = [["ls"], ["show", 1], ["log", 1], ["attach", 1], ["wait", 1], ["diff", 1], ["diff", 1, "--stat"]];
  for (const args of [...views, ["show", code], ["rewind", 1, code]]) {
    const { stdout, stderr } = await onTerminal(xone, args, { env: { NO_COLOR: "1" } });
    assert.doesNotMatch(stdout + stderr, /(?![\n\t])\p{Cc}/u, String(args));
    // All that wait prints here is a title and a reason, from which the daemon has removed the codes.
    if (args[0] !== "wait") assert.match(stdout + stderr, /\^\[\]0;t/, String(args));
  }
});

test("a piped diff gives the task's exact files to git apply, and on a terminal it is paged", async (t) => {
  const files = String.raw`printf 'caf\351\r\n\033[0m' > latin.txt; printf '\000\377' > image.bin; git mv README.md READ.md`;
  const xone = await withAgent(t, files);
  const project = repository();
  const { head } = await xone.finish(project);
  const input = execFileSync(process.execPath, [XONECTL, "diff", "1"], { env: xone.env });
  execFileSync("git", ["apply", "--index"], { cwd: project, env: xone.env, input, stdio: "pipe" });
  assert.equal(git(project, "write-tree"), git(project, "rev-parse", `${head}^{tree}`));

  const seen = join(scratch(), "seen");
  assert.equal((await onTerminal(xone, ["diff", 1], { env: { PAGER: `cat > ${seen}` } })).stdout, "");
  assert.match(readFileSync(seen, "utf8"), /rename to READ\.md/);
  assert.match((await onTerminal(xone, ["diff", 1], { env: { PAGER: "no-such-pager" } })).stderr, /--no-pager/);
});

test("a closed pipe ends a verb quietly", async (t) => {
  const xone = await withAgent(t, "seq 100000 | tee numbers");
  await xone.finish(repository());
  for (const verb of ["diff", "log"]) {
    const script = `{ "$0" "$1" ${verb} 1; echo "exit $?" >&2; } | head -n 1`;
    assert.equal((await run(["sh", "-c", script, process.execPath, XONECTL], { env: xone.env })).stderr, "exit 0\n");
  }
});

test("a cut turn is marked on the timeline, and each deciding verb says where the task then stands", async (t) => {
  const xone = await withAgent(t, 'echo "$XONE_TURN" > turn; [ "$XONE_TURN" != 1 ]');
  const says = async (args, pattern) => assert.match((await xone.cli(args)).stdout, pattern);
  await xone.finish(repository());
  await says(["retry", 1], /^Task 1 is (queued|running)/);
  await xone.settled(1);
  await says(["timeline", 1], /^0 +base.*\n1 +cut \(error\).*\n2 +turn/m);
  await says(["diff", 1, "--from", 1, "--to", 2], /^-1\n\+2$/m);
  await says(["rewind", 1, 1], /^Task 1 is parked/);
  await says(["accept", 1], /^Task 1 is done with[\s\S]*! accepted/);
  await says(["discard", 1], /^Task 1 is discarded[\s\S]*xonectl restore 1/);
  assert.deepEqual([(await json(xone, ["ls"])).length, (await json(xone, ["ls", "--all"])).length], [0, 1]);
  await says(["restore", 1], /^Task 1 is parked/);
  await xone.call("queue.pause");
  await says(["feedback", 1, "More"], /^Task 1 is queued/m);
  await says(["stop", 1], /^Task 1 is parked \(stopped\)/);
});
