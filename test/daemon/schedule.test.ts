import assert from "node:assert/strict";
import { renameSync } from "node:fs";
import { test } from "node:test";
import Sqlite from "better-sqlite3";
import { nextRun } from "../../daemon/schedule/cron.ts";
import { json } from "../client/run.ts";
import { play, refusal, script } from "../support/play.ts";
import { git, repository, until } from "../support/scratch.ts";

function runs(cron, tz, from, count) {
  const times = [from];
  while (times.length <= count) times.push(nextRun({ cron, tz }, new Date(times.at(-1))));
  return times.slice(1).map((time) => time.slice(5, 16));
}

test("a set time runs once a day across both changes of the clocks", () => {
  const paris = (cron, from) => runs(cron, "Europe/Paris", from, 3);
  assert.deepEqual(paris("30 2 * * *", "2031-03-29T00:00Z"), ["03-29T01:30", "03-30T01:00", "03-31T00:30"]);
  assert.deepEqual(paris("30 2 * * *", "2031-10-25T00:00Z"), ["10-25T00:30", "10-26T00:30", "10-27T01:30"]);
  assert.deepEqual(paris("30 2,14 * * *", "2031-10-26T00:00Z"), ["10-26T00:30", "10-26T13:30", "10-27T01:30"]);
  // From within the repeated hour, as after a restart.
  assert.deepEqual(runs("30 2 * * *", "Europe/Paris", "2031-10-26T01:10Z", 1), ["10-27T01:30"]);
  assert.deepEqual(paris("0 * * * *", "2031-10-25T23:30Z"), ["10-26T00:00", "10-26T01:00", "10-26T02:00"]);
});

test("schedules", async (t) => {
  const xone = await play(t);
  const project = repository();
  const add = (cron, more = {}) => xone.call("schedule.add", { cron, project, brief: script("touch out"), ...more });
  const find = async (id) => (await xone.call("schedule.list")).find((schedule) => schedule.id === id);
  const when = (id, holds) => until(async () => [await find(id)].find(holds), String(holds));
  const tasksOf = async (id) => (await xone.call("task.list")).filter(({ source }) => source === `schedule ${id}`);
  function inStore(sql) {
    const sqlite = new Sqlite(xone.store);
    sqlite.exec(sql);
    sqlite.close();
  }
  const MISS_YEARS = "UPDATE schedules SET dueAt = '2020-01-01T00:00:00.000Z'";

  await t.test("one that could never run is refused at once", async () => {
    for (const cron of ["0 3 * *", "61 * * * *", "0 0 30 2 *", "2031-01-01T03:00:00", "nightly", "@reboot"]) {
      await assert.rejects(add(cron), refusal("invalid", /cron expression/));
    }
    await assert.rejects(add("@daily", { tz: "Paris" }), refusal("invalid", /not a time zone/));
    await assert.rejects(add("@daily", { agent: "nobody" }), refusal("no-agent"));
    assert.deepEqual(await xone.call("schedule.list"), []);
  });

  await t.test("the CLI adds, lists and removes one", async () => {
    const added = await json(xone, ["schedule", "add", "0 9 * * MON", "Tidy up", "--tz", "asia/tokyo", "-p", project]);
    assert.deepEqual(
      [added.tz, added.dueAt.slice(11, 16), new Date(added.dueAt).getUTCDay()],
      ["Asia/Tokyo", "00:00", 1],
    );
    assert.match((await xone.cli(["schedule", "ls"])).stdout, /0 9 \* \* MON Asia\/Tokyo .* Tidy up/);
    assert.equal((await xone.cli(["schedule", "rm", added.id])).code, 0);
    assert.equal((await json(xone, ["schedule", "rm", added.id])).error.code, "not-found");
  });

  await t.test("runs never overlap, and stay on the branch that the schedule was added on", async () => {
    const { id } = await add("* * * * * *", { brief: script(xone.cue.hold("run"), "touch out") });
    git(project, "switch", "-qc", "elsewhere");
    const { lastTask } = await when(id, ({ skipped }) => skipped > 0);
    assert.equal((await tasksOf(id)).length, 1);
    xone.cue.release("run");
    const next = await when(id, (schedule) => schedule.lastTask > lastTask);
    await xone.call("schedule.remove", { id });
    assert.equal((await xone.get(lastTask)).state, "done");
    assert.equal((await xone.settled(next.lastTask)).target, "main");
  });

  const { id } = await add("0 0 1 1 *");
  await t.test("missed runs are made up by one, which a kill does not repeat", async () => {
    await xone.kill();
    inStore(MISS_YEARS);
    await xone.start();
    const { lastTask, dueAt } = await when(id, ({ lastTask }) => lastTask);
    await xone.settled(lastTask);
    await xone.kill();
    await xone.start();
    assert.ok(Date.parse(dueAt) > Date.now());
    assert.deepEqual([(await tasksOf(id)).length, (await find(id)).dueAt], [1, dueAt]);
  });

  await t.test("a run's task is stored together with the next due time, or not at all", async () => {
    await xone.kill();
    inStore(`${MISS_YEARS}; CREATE TRIGGER stuck BEFORE UPDATE ON schedules BEGIN SELECT raise(ABORT, 'stuck'); END`);
    await xone.start();
    await when(id, ({ fault }) => fault?.message === "stuck");
    assert.equal((await tasksOf(id)).length, 1);
    await xone.call("schedule.remove", { id });
    inStore("DROP TRIGGER stuck");
  });

  await t.test("a run that cannot be added is shown, and is added once it can be", async () => {
    const { id } = await add("* * * * * *");
    renameSync(project, `${project}.away`);
    const { lastTask } = await when(id, ({ fault, lastTask }) => fault || lastTask);
    if (lastTask) await xone.call("task.discard", { id: lastTask });
    await when(id, ({ fault }) => fault);
    assert.match((await xone.cli(["schedule"])).stdout, /overdue[\s\S]*is\s+not\s+a\s+folder/);
    renameSync(`${project}.away`, project);
    await when(id, (schedule) => schedule.lastTask > lastTask && schedule.fault === null);
  });
});
