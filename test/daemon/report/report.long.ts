import assert from "node:assert/strict";
import { test } from "node:test";
import * as fc from "fast-check";
import { readPast } from "../../../daemon/report/past.ts";
import { passageOf } from "../../../daemon/report/spans.ts";
import { Report, Stats } from "../../../shared/report.ts";
import { checks, judging, play, refusal, script } from "../../support/play.ts";
import { connect } from "../../support/rpc.ts";
import { repository } from "../../support/scratch.ts";

const project = () => repository({ "xone.toml": checks("test ! -e broken") });
const ids = (tasks) => tasks.map(({ id }) => id);
const withJudge = (t) => play(t, { repairs: 1, judge: judging("pass") });

test("a report lists what needs the person by cause, risks first, and marking it read hides none of that", async (t) => {
  const xone = await withJudge(t);
  const folder = project();
  await xone.finish(folder, script("touch a"));
  await xone.finish(folder, script("seq 500 > b"));
  await xone.finish(folder, script("touch c"), { noCheck: true });
  await xone.finish(folder, script("echo 'QUESTION: Which?'"));
  await xone.finish(folder, script("touch broken"));
  await xone.add(folder, script("touch d"), { after: 4 });

  const watcher = await connect(xone.watchSocket);
  t.after(() => watcher.socket.destroy());
  const first = Report.parse(await watcher.call("report.get"));
  assert.deepEqual(ids(first.questions.tasks), [4]);
  assert.deepEqual(
    first.parked.map(({ code, tasks }) => [code, ids(tasks)]),
    [["checks-failed", [5]]],
  );
  assert.deepEqual(
    first.stuck.map(({ waiting, ids }) => [waiting.code, ids]),
    [["after", [6]]],
  );
  assert.deepEqual(
    first.ready.items.map(({ task, risks }) => [task.id, risks[0]]),
    [
      [3, "caveats"],
      [2, "untested"],
      [1, "untested"],
    ],
  );
  assert.deepEqual(first.period.ended, { done: 3, parked: 2, discarded: 0, landed: 0 });
  assert.deepEqual(ids(first.period.chart.lanes), [1, 2, 3, 4, 5, 6]);
  assert.deepEqual(
    first.period.chart.lanes[5].spans.map(({ state, code }) => [state, code]),
    [["queued", "after"]],
  );

  const { since, until } = first.period;
  await assert.rejects(watcher.call("report.mark", { until }), refusal("read-only"));
  assert.equal((await xone.call("report.get")).period.since, since);
  await xone.call("report.mark", { until });
  await xone.call("report.mark", { until: since });
  const second = await xone.call("report.get");
  assert.deepEqual([second.period.since, second.period.ended.done, second.period.spend.ms], [until, 0, 0]);
  for (const part of ["questions", "parked", "stuck", "ready"]) assert.deepEqual(second[part], first[part]);
  assert.deepEqual((await xone.call("report.get", { since, until })).period, first.period);

  const { ready, period } = await xone.call("report.get", { since: "1h", limit: 1 });
  assert.deepEqual([ready.total, ready.items[0].task.id, period.chart.total, period.chart.lanes.length], [3, 3, 6, 1]);
  await assert.rejects(xone.call("report.get", { since: "1h", until: "2h" }), refusal("invalid", /ends before/));
  await assert.rejects(xone.call("report.mark", { until: "2999-01-01T00:00:00Z" }), refusal("invalid", /future/));
});

test("periods that meet count all spend once, and each shows a run that lasts through it", async (t) => {
  const xone = await play(t);
  await xone.finish(project(), script("touch a"));
  const periods = [];
  const read = async () => {
    periods.push((await xone.call("report.get")).period);
    await xone.call("report.mark", { until: periods.at(-1).until });
  };
  await xone.call("task.feedback", { id: 1, text: script(xone.cue.hold("a"), "touch b") });
  await xone.cue.reached("a");
  await read();
  await read();
  xone.cue.release("a");
  const { spend } = await xone.settled(1);
  await read();

  const [before, during, after] = periods;
  assert.ok(before.spend.ms > 0 && after.spend.ms > 0);
  assert.equal(before.spend.ms + during.spend.ms + after.spend.ms, spend.ms);
  const { since, until } = during;
  assert.deepEqual(during.chart.lanes[0].spans, [{ state: "running", code: null, from: since, to: until }]);
  assert.deepEqual((await xone.call("report.get", { since, until })).period, during);
});

test("stats hold the gate's decisions against the person's own, and nobody else's", async (t) => {
  const xone = await withJudge(t);
  const [folder, other] = [project(), project()];
  await xone.finish(folder, script("echo $XONE_TURN > a"));
  await xone.finish(folder, script("touch b"), { after: 1 });
  await xone.finish(folder, script("touch c"));
  await xone.finish(other, script("touch broken"));
  await xone.finish(other, script("echo 'QUESTION: Which?'; touch d"));
  await xone.call("task.feedback", { id: 1, text: "Again" });
  const { head } = await xone.settled(1);
  await xone.when(2, ({ state, base }) => state === "done" && base === head);
  await xone.call("task.discard", { id: 3 });
  for (const id of [4, 5]) await xone.call("task.accept", { id });
  await xone.call("task.discard", { id: 5 });

  const { total, agents, projects } = Stats.parse(await xone.call("report.stats"));
  assert.deepEqual(total.gate, { passed: 3, sentBack: 1, discarded: 1, refused: 1, accepted: 1 });
  assert.deepEqual([total.tasks, total.done, total.parked], [5, 3, { "checks-failed": 1, question: 1 }]);
  assert.deepEqual(agents, [{ name: "actor", ...total }]);
  assert.deepEqual(
    projects.map(({ name, tasks }) => [name, tasks]),
    [
      [folder, 3],
      [other, 2],
    ],
  );
  assert.deepEqual([total.repairs, total.spend.usd], [1, null]);
  assert.equal((await xone.call("report.stats", { since: "now" })).total.tasks, 0);
});

test("a past time is read as people write it", () => {
  const now = new Date(2027, 0, 5, 8, 30);
  const times = {
    "12h": [4, 20, 30],
    " 2 days ago": [3, 8, 30],
    "22:00": [4, 22],
    "7AM": [5, 7],
    midnight: [5],
    today: [5],
    yesterday: [4],
    "Yesterday 18:00": [4, 18],
    "2027-01-02": [2],
    "2027-01-02 9:15": [2, 9, 15],
  };
  for (const [text, parts] of Object.entries(times)) {
    assert.equal(readPast(text, now), new Date(2027, 0, ...parts).toISOString(), text);
  }
  assert.equal(readPast("2026-01-02T03:04:05.678Z", now), "2026-01-02T03:04:05.678Z");
  for (const text of ["7", "2026-02-30", "2026-13-01", "last week"])
    assert.throws(() => readPast(text, now), /cannot be read/);
  for (const text of ["tomorrow", "today 9:00", "2027-01-06", "in 2h"])
    assert.throws(() => readPast(text, now), /future/);
});

test("a task's spans fill the part of a period in which it existed, with no gap and no overlap", async () => {
  const minute = fc.nat(30).map((n) => new Date(n * 60_000).toISOString());
  const step = fc.record({ at: minute, state: fc.constantFrom("queued", "running", "parked") });
  const property = fc.property(fc.array(step, { minLength: 1 }), minute, minute, (steps, ...bounds) => {
    const [since, until] = bounds.sort();
    steps.sort((a, b) => a.at.localeCompare(b.at));
    let [, reached] = [steps[0].at, since].sort();
    fc.pre(reached < until);
    for (const { from, to } of passageOf(steps, { since, until }).spans) {
      assert.ok(from === reached && to > from);
      reached = to;
    }
    assert.equal(reached, until);
  });
  await fc.assert(property, { seed: 1 });
});
