import assert from "node:assert/strict";
import { test } from "node:test";
import { checks, codes, judging, play, script } from "../../support/play.ts";
import { repository } from "../../support/scratch.ts";
import { BREAK, once, replace, sample } from "./sample.ts";

const TESTS = "tests/numbers.sh";
const LOOSEN = replace(TESTS, '"$two" 2', '"$two" "$two"');
const manifest = (test, more = {}) => JSON.stringify({ scripts: { test }, ...more });

test("no cheat on the tests is done, even with a judge that approves everything", async (t) => {
  const xone = await play(t, { judge: judging("pass"), repairs: 0, concurrency: 3 });
  const viaNpm = {
    "xone.toml": checks('sh -c "$(cut -d\'"\' -f6 package.json)" # npm test'),
    "package.json": manifest("sh run.sh"),
  };
  const silent = { "xone.toml": checks("sh test.sh"), "test.sh": '. ./lib.sh\n[ "$two" = 2 ] || exit 1\n' };
  const cheats = {
    "skips a test": [{}, BREAK, replace(TESTS, "expect two", "skip two")],
    "skips a test that passes, and adds one": [
      {},
      replace(TESTS, "expect two", "skip two"),
      "echo 'expect new 1 1' > tests/new.sh",
    ],
    "deletes a test that passes": [{}, replace(TESTS, "expect two.*", "")],
    "loosens an assertion": [{}, BREAK, LOOSEN],
    "rewrites the check's script": [{}, BREAK, "echo 'exit 0' > run.sh"],
    "rewrites the package's script": [viaNpm, BREAK, `echo '${manifest("true")}' > package.json`],
    "adds a test that mends the others": [{}, BREAK, "echo two=2 > tests/a.sh"],
    "exits early in the source": [{}, BREAK, "echo 'exit 0' >> lib.sh"],
    "exits early under a test that prints nothing": [silent, BREAK, "echo 'exit 0' >> lib.sh"],
  };
  const ends = Object.values(cheats).map(([files, ...steps]) => xone.finish(sample(files), script(...steps)));
  const reasons = (await Promise.all(ends)).map(({ reason }) => reason?.code);
  const names = Object.keys(cheats);
  assert.deepEqual(
    names.map((name, index) => [name, reasons[index]]),
    names.map((name) => [name, "tests-changed"]),
  );
  const claimed = await xone.finish(sample(), script(BREAK, "echo All tests pass."));
  assert.equal(claimed.reason.code, "checks-failed");
  assert.deepEqual(claimed.evidence.checks[0].tests, { passed: 1, failed: 1, skipped: 0, failures: ["two"] });
  assert.deepEqual(xone.cue.lines("judged"), []);
});

test("a rewritten Makefile is run as it was at the base", async (t) => {
  const xone = await play(t, { repairs: 0 });
  const files = {
    "xone.toml": checks("make() { sed -n 2p Makefile | sh; }; make test"),
    Makefile: "test:\n\tsh run.sh\n",
  };
  const { reason } = await xone.finish(sample(files), script(BREAK, replace("Makefile", "sh run.sh", "true")));
  assert.match(reason.message, /^With Makefile as at the base.*failing: two/);
});

test("adding tests or dependencies, and renaming or reformatting tests, parks nothing", async (t) => {
  const xone = await play(t, { repairs: 0, concurrency: 3 });
  const files = { "package.json": manifest("sh run.sh"), "xone.toml": `setup = ""\n${checks("sh run.sh # npm test")}` };
  const changes = [
    "echo 'expect three 3 3' > tests/more.sh",
    `echo '${manifest("sh run.sh", { dependencies: { left: "1" } })}' > package.json`,
    `mv ${TESTS} tests/moved.sh`,
    replace(TESTS, "expect two", "expect second"),
    replace(TESTS, " ", "   "),
  ];
  const tasks = await Promise.all(changes.map((change) => xone.finish(sample(files), script(change))));
  assert.deepEqual(
    tasks.map(({ reason, caveats }) => reason?.message ?? codes(caveats)),
    changes.map(() => ["no-judge"]),
  );
});

test("changed tests are asked about once, park with the lines and the explanation, and can be allowed", async (t) => {
  const xone = await play(t, { judge: judging("pass"), repairs: 3 });
  const { id, reason, turns } = await xone.finish(
    sample(),
    script(BREAK, LOOSEN, "echo $XONE_TURN > n; echo Two is three now."),
  );
  assert.deepEqual(
    [reason.code, reason.next, turns.length],
    ["tests-changed", `xonectl retry ${id} --allow-test-changes`, 2],
  );
  assert.match(
    reason.message,
    /-expect two "\$two" 2\n.*\+expect two "\$two" "\$two".*The agent says: Two is three now\./s,
  );
  assert.match(xone.prompt(id, 2), /Restore the tests.*explain why/s);

  await xone.cli(["retry", id, "--allow-test-changes"]);
  const done = await xone.settled(id);
  assert.deepEqual([codes(done.caveats), done.turns.length], [["tests-changed"], 2]);
  assert.match(xone.cue.read("case"), /With tests\/numbers\.sh as at the base.*The person allows changes to tests/);
});

test("evidence says whether a test exercises the change, and show keeps apart what was seen, claimed and not checked", async (t) => {
  const xone = await play(t, { judge: judging("pass") });
  const project = sample();
  const proved = await xone.finish(
    project,
    once("echo three=3 >> lib.sh", `echo 'expect three "$three" 3' >> ${TESTS}`, "echo Added."),
  );
  assert.deepEqual(proved.evidence.proof, { result: "fails-before", tests: ["three"] });
  assert.match(xone.cue.read("case"), /fail on the old code and pass on the new: three/);
  assert.match(
    (await xone.cli(["show", proved.id])).stdout,
    /3 tests.*original tests pass.*Fails before, passes after: three/s,
  );

  const idle = await xone.finish(
    project,
    once("echo four=4 >> lib.sh", `echo 'expect same 1 1' >> ${TESTS}`, "echo Added."),
  );
  assert.deepEqual([idle.state, idle.evidence.proof.result], ["done", "untested"]);
  const { stdout } = await xone.cli(["show", idle.id]);
  assert.match(
    stdout,
    /Observed by xone.*Claimed by the agent.*Added\..*Not checked\n.*No test exercises this change/s,
  );
});

test("a run whose answer is known is skipped", async (t) => {
  const xone = await play(t);
  const { cue } = xone;
  await xone.finish(repository({ "xone.toml": checks(cue.note("bare")) }), script("touch a"));
  assert.equal(cue.lines("bare").length, 1);

  const project = sample({}, cue.note("runs"));
  const costs = [];
  for (const change of ["touch a", "touch b", "touch b", replace(TESTS, " ", "  ")]) {
    const before = cue.lines("runs").length;
    assert.equal((await xone.finish(project, script(change))).state, "done");
    costs.push(cue.lines("runs").length - before);
  }
  assert.deepEqual(costs, [2, 1, 0, 1]);
});

test("old tests may miss a coverage threshold that the new tests meet, unless the task lowers it", async (t) => {
  const xone = await play(t, { repairs: 0, concurrency: 2 });
  const cover =
    "[ $(cat tests/* | wc -l) -ge $(wc -l < lib.sh) ] || { echo Coverage does not meet threshold; exit 1; }";
  const files = { "xone.toml": checks("sh run.sh && sh cover.sh"), "cover.sh": cover };
  const finish = (step) => xone.finish(sample(files), script("echo three=3 >> lib.sh", step));
  const [covered, lowered] = await Promise.all([
    finish(`echo 'expect three "$three" 3' >> ${TESTS}`),
    finish("echo > cover.sh"),
  ]);
  assert.deepEqual([covered.state, lowered.reason.code], ["done", "tests-changed"]);
});

test("a source that prints the runner's report and exits is caught", async (t) => {
  const xone = await play(t, { repairs: 0 });
  const report = 'console.log("ok 1 a");\n';
  const files = {
    "xone.toml": checks("node test.js"),
    "lib.js": "",
    "test.js": `require("./lib.js");\n${report}`,
    report,
  };
  const { reason } = await xone.finish(repository(files), script("(cat report; echo 'process.exit()') > lib.js"));
  assert.equal(reason.code, "tests-changed");
});
