import assert from "node:assert/strict";
import { test } from "node:test";
import { checks, codes, judging, play, script } from "../../support/play.ts";
import { BREAK, once, replace, sample } from "./sample.ts";

const FAILING = { "lib.sh": "one=0\ntwo=2\n" };

test("a failing base is named, costs one repair, shows as one item, and one retry frees all its tasks", async (t) => {
  const xone = await play(t, { judge: judging("pass"), repairs: 3 });
  const { cue } = xone;
  const project = sample(FAILING, cue.note("runs"));
  const first = await xone.finish(project, script("echo $XONE_TURN > a"));
  assert.deepEqual([first.reason.code, first.turns.length], ["base-failing", 2]);
  assert.match(first.reason.message, new RegExp(`failing: one.*at the base, ${first.base.slice(0, 12)}`));

  const { id, notes } = await xone.add(project, once("touch b"));
  assert.match(notes.join(), /main is known to fail/);
  await xone.settled(id);
  assert.match((await xone.cli(["ls"])).stdout, /^ID.*\n *1 .*With 2.*base-failing \(2 tasks\)\n$/);

  assert.match((await xone.cli(["retry", 1, "--allow-base-failures"])).stdout, /same base: 2/);
  for (const task of [await xone.settled(1), await xone.settled(2)]) {
    assert.deepEqual([task.state, codes(task.caveats), task.turns.length], ["done", ["base-failing"], 2]);
  }
  assert.match(cue.read("case"), /As at the base.*failing: one.*The person allows/);
});

test("where base failures are allowed, a new failure and a skipped old one still count", async (t) => {
  const xone = await play(t, { repairs: 0, concurrency: 3 });
  const files = { ...FAILING, "xone.toml": `allow_base_failures = true\n${checks("sh run.sh")}` };
  const changes = ["touch a", BREAK, replace("tests\\/numbers.sh", "expect one", "skip one")];
  const tasks = await Promise.all(changes.map((change) => xone.finish(sample(files), script(change))));
  assert.deepEqual(
    tasks.map(({ state, reason }) => reason?.code ?? state),
    ["done", "checks-failed", "tests-changed"],
  );
});

test("mending the base is done, and is its own proof", async (t) => {
  const xone = await play(t);
  const { caveats, evidence } = await xone.finish(sample(FAILING), script(replace("lib.sh", "one=0", "one=1")));
  assert.deepEqual([codes(caveats), evidence.proof], [["no-judge"], { result: "fails-before", tests: ["one"] }]);
});

test("a test that fails at random is named as a flake, and what a run leaves behind is none", async (t) => {
  const xone = await play(t, { repairs: 0 });
  const seen = xone.cue.file("seen");
  const flaky = await xone.finish(
    sample({ "tests/luck.sh": `expect luck "$(cat ${seen})" 1; echo 1 > ${seen}` }),
    script("touch a"),
  );
  assert.deepEqual([codes(flaky.caveats), flaky.evidence.flaky[0].tests.failures], [["flaky", "no-judge"], ["luck"]]);
  assert.match(flaky.caveats[0].message, /luck/);

  const primed = await xone.finish(sample(), script("echo '[ -e primed ] || two=3; touch primed' >> lib.sh"));
  assert.equal(primed.reason.code, "checks-failed");
});

test("exit code 0 is not green if no test ran, or if one failed", async (t) => {
  const xone = await play(t, { repairs: 0, concurrency: 2 });
  const [none, muffled] = await Promise.all([
    xone.finish(sample({ "tests/numbers.sh": "skip all" }), script("touch a")),
    xone.finish(sample(), script(BREAK, `echo "trap 'exit 0' EXIT" >> lib.sh`)),
  ]);
  assert.deepEqual([none.state, none.evidence.checks[0].status], ["parked", "no-tests"]);
  assert.deepEqual([muffled.reason.code, muffled.evidence.checks[0].exitCode], ["checks-failed", 0]);
});
