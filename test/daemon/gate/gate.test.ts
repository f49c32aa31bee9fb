import assert from "node:assert/strict";
import { test } from "node:test";
import { call, say, scriptedModel, verdict } from "../../support/model.ts";
import { changed, checks, codes, judging, play, script } from "../../support/play.ts";
import { repository, writeFiles } from "../../support/scratch.ts";
import { startXone } from "../../support/xone.ts";

const project = (...commands) => repository({ "xone.toml": checks(...commands) });
const purposes = ({ turns }) => turns.map(({ purpose }) => purpose);

test("done needs the checks and the judge's pass, and the judge is asked only once the checks hold", async (t) => {
  const xone = await play(t, {
    repairs: 0,
    judge: `if [ -e good ]; then ${judging("pass")}; else ${judging("fail", ["No good"])}; fi`,
  });
  const unchecked = await xone.finish(project("test ! -e good"), script("touch good"));
  assert.deepEqual([unchecked.reason.code, xone.cue.lines("judged")], ["checks-failed", []]);

  const rejected = await xone.finish(project("true"), script("touch other"));
  assert.equal(rejected.reason.code, "judge-rejected");
  assert.match(rejected.reason.message, /No good/);

  const { state, caveats, evidence, head } = await xone.finish(project("true"), script("touch good"));
  assert.deepEqual(
    [state, caveats, evidence.commit, evidence.verdict, evidence.checks[0].exitCode],
    ["done", [], head, "pass", 0],
  );
});

test("the checks run at the exact commit, where the agent has never written", async (t) => {
  const xone = await play(t, { repairs: 0 });
  const folder = repository({ ".gitignore": "needed\n", "xone.toml": checks("test -e needed || test ! -e other") });
  assert.equal((await xone.finish(folder, script("touch needed other"))).reason.code, "checks-failed");
});

test("the judge sees the commit's own files, whatever the checks did to them", async (t) => {
  const xone = await play(t, { judge: `grep -q Sample README.md && [ ! -e litter ] && ${judging("pass")}` });
  assert.equal((await xone.finish(project("rm README.md; touch litter"), script("touch a"))).state, "done");
});

test("a failed check and a judge's findings go back to the same thread as repairs", async (t) => {
  const write = (content) => [call("write", { path: "a.txt", content }), say("Finished")];
  const judge = [verdict("fail", ["a.txt is too terse"]), verdict("pass")];
  const model = await scriptedModel(t, [...write("wrong"), ...write("right"), ...write("right, at length")], { judge });
  const xone = await startXone(t, { agents: { local: model.agent() } });
  const task = await xone.finish(project("grep right a.txt || { echo expected right; exit 1; }"));
  assert.deepEqual([task.state, purposes(task)], ["done", ["brief", "repair", "repair"]]);
  assert.match(model.requests[2].last, /exit code 1.*expected right/s);
  assert.match(model.requests[4].last, /a\.txt is too terse/);
  assert.ok(model.requests[4].text.startsWith(model.requests[2].text));
  assert.equal(model.judgeRequests[1].messages.filter(({ role }) => role === "assistant").length, 0);
});

test("a judge that times out, fails, is unsure or answers something else never gives done", async (t) => {
  const xone = await play(t, { judge: ". ./answer", judge_timeout: "1500ms", concurrency: 7 });
  const cases = [
    ["sleep 600", /timed out/],
    [`${judging("pass")}; exit 1`, /exited with code 1/],
    [judging("unsure"), /unsure/],
    ["echo Looks good to me", /does not end with a verdict/],
    [`${judging("pass")}; echo but on reflection no`, /does not end with a verdict/],
    [`XONE_COMMIT=$(git rev-parse HEAD^); ${judging("pass")}`, /another commit/],
    [judging("yes"), /malformed/],
  ];
  const tasks = await Promise.all(cases.map(([answer]) => xone.finish(repository({ answer }), script("touch a"))));
  for (const [index, task] of tasks.entries()) {
    assert.deepEqual([task.reason.code, task.turns.length], ["judge-inconclusive", 1]);
    assert.match(task.reason.message, cases[index][1]);
  }
});

test("a check that cannot run is named as a fault of the environment and costs no repair; one that hangs fails", async (t) => {
  const xone = await play(t);
  const missing = await xone.finish(project("no-such-runner --all"), script("touch a"));
  assert.deepEqual([missing.reason.code, missing.turns.length], ["check-unrunnable", 1]);
  assert.match(missing.reason.message, /no-such-runner.*not found.*fault of the environment/);

  const hanging = repository({
    "xone.toml": `check_timeout = "500ms"\n${checks("[ -e a ] || exit 0; trap 'exit 0' TERM; sleep 600 & wait")}`,
  });
  const { reason, evidence } = await xone.finish(hanging, script("touch a"));
  assert.deepEqual([reason.code, evidence.checks[0].status], ["checks-failed", "timed-out"]);
});

test("evidence covers the whole diff at one commit, a new commit voids it, and a retry asks only the judge", async (t) => {
  const xone = await play(t, { judge: `[ $(wc -l < $(cat counter)) != 1 ] && ${judging("pass")}` });
  const { cue } = xone;
  const folder = repository({
    counter: cue.file("judged"),
    ".gitattributes": "* -diff\n",
    "xone.toml": checks(cue.note("checked"), `[ ! -e turn-2 ] || { ${cue.hold("gate")}; }`),
  });
  const { id, reason } = await xone.finish(folder, script("echo text $XONE_TURN > turn-$XONE_TURN"));
  assert.match(reason.message, /retry asks only the judge/);
  await xone.call("task.retry", { id });
  const done = await xone.settled(id);
  assert.deepEqual(
    [done.state, done.turns.length, cue.lines("checked").length, cue.lines("judged").length],
    ["done", 1, 1, 2],
  );

  await xone.call("task.feedback", { id, text: "One more file" });
  await cue.reached("gate");
  assert.equal((await xone.get(id)).evidence, null);
  cue.release("gate");
  const { evidence, head } = await xone.settled(id);
  assert.deepEqual([evidence.commit, evidence.changes.files], [head, 2]);
  assert.match(cue.read("case"), /Scripted work.*One more file.*\+text 1.*\+text 2/s);
});

test("a diff too large for the judge is never cut in silence", async (t) => {
  const xone = await play(t, { judge: judging("pass") });
  await xone.finish(project("true"), script("echo small > a", "seq 100000 > b", "echo late > c"));
  assert.match(xone.cue.read("case"), /\+small.*too large to show whole.*\n- b \(added, \+100000 -0\)\n- c \(added/s);
});

test("a task that changed nothing needs no checks, and is done only by the judge's pass, with a caveat", async (t) => {
  const model = await scriptedModel(t, [
    call("edit", { path: "README.md", old: "absent", new: "x" }),
    say("I fixed it."),
  ]);
  const xone = await play(t, { judge: judging("pass"), agents: { local: model.agent() } });
  const answered = await xone.finish(project("false"), script("echo It already works"));
  assert.deepEqual([answered.state, codes(answered.caveats), answered.evidence.checks], ["done", ["no-changes"], []]);

  const unjudged = await xone.finish(project("true"), script("true"), { judge: "none" });
  const claimed = await xone.finish(project("true"), "Fix it", { agent: "local" });
  assert.deepEqual([unjudged.reason.code, claimed.reason.code], ["no-changes", "no-changes"]);
  assert.deepEqual([claimed.turns[0].intents, claimed.turns[0].commit, changed(claimed)], [["README.md"], null, []]);
  assert.match(claimed.reason.message, /tried to write README\.md/);
  assert.equal(xone.cue.lines("judged").length, 1);
});

test("a delivery that went without a condition says so wherever it is shown", async (t) => {
  const xone = await play(t);
  const { id, caveats } = await xone.finish(repository({ "xone.toml": null }), script("touch a"), { noCheck: true });
  assert.deepEqual(codes(caveats), ["no-checks", "no-judge"]);
  const shown = [
    (await xone.call("task.list"))[0],
    (await xone.call("queue.watch")).tasks[0],
    (await xone.events(id)).at(-1),
  ];
  for (const each of shown) assert.deepEqual(each.caveats, caveats);
});

test("a reason names every failed condition and the next step, and holds no absolute path, secret or stack trace", async (t) => {
  const xone = await play(t, { repairs: 0, resumes: 0, pass_env: ["DEPLOY"] }, { DEPLOY: "hunter2-hunter2" });
  const toml = `protect = ["migrations", "*.lock"]\n${checks("exit 1", "true", "exit 2")}`;
  const folder = repository({ "xone.toml": toml, "migrations/1.sql": "select 1;\n".repeat(9) });
  const { reason } = await xone.finish(
    folder,
    script("mv migrations/1.sql 1.sql; mkdir a; touch a/b.lock; echo > xone.toml"),
  );
  assert.deepEqual([reason.code, reason.next], ["protected-path", 'xonectl feedback 1 "…"']);
  assert.match(reason.message, /migrations\/1\.sql, a\/b\.lock, xone\.toml.*`exit 1` failed.*`exit 2` failed/s);

  const crash = `node -e 'throw new Error("no " + process.cwd() + "/src/a.js with " + process.env.DEPLOY + " in " + process.env.HOME + "/rc")'`;
  const cut = await xone.finish(project("true"), script(crash));
  assert.match(cut.reason.message, /Error: no src\/a\.js with \[secret\] in rc\./);
  assert.doesNotMatch(cut.reason.message + cut.turns[0].detail, /\s\/\w|hunter2| at /);
});

test("repairs stop at their limit, and early when a turn changes nothing or the same failure returns", async (t) => {
  const xone = await play(t, { repairs: 3, concurrency: 3 });
  const churn = script("echo $XONE_TURN > a");
  const [differing, same, idle] = await Promise.all([
    xone.finish(project("echo $(cat a) tests failed; [ ! -e a ]"), churn),
    xone.finish(project("echo failed in $(cat a).5 ms; [ ! -e a ]"), churn),
    xone.finish(project(`${xone.cue.note("runs")}; [ ! -e a ]`), script("touch a")),
  ]);
  assert.deepEqual(
    [differing, same, idle].map(({ turns }) => turns.length),
    [4, 2, 2],
  );
  assert.match(differing.reason.message, /3 repairs did not mend it/);
  assert.match(same.reason.message, /same failure/);
  assert.match(idle.reason.message, /changed nothing/);
  // The head twice and the base once, and none after the repair.
  assert.equal(xone.cue.lines("runs").length, 3);
});

test("the project's config is read from the person's checkout when an attempt starts", async (t) => {
  const xone = await play(t, { repairs: 0 });
  const folder = project("false");
  const { id } = await xone.finish(folder, script("touch a"));
  const retry = async (toml) => {
    writeFiles(folder, { "xone.toml": toml });
    await xone.call("task.retry", { id });
    return xone.settled(id);
  };
  assert.match((await retry("checks = [")).reason.message, /^xone\.toml: line 1/);
  assert.equal((await retry("")).reason.code, "check-unrunnable");
  assert.equal((await retry(checks("test -e a"))).state, "done");
});
