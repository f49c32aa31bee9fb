import assert from "node:assert/strict";
import { test } from "node:test";
import { Hours } from "../../../daemon/config/clock.ts";
import { closedUntil, readTime } from "../../../daemon/queue/time.ts";
import { checks, play, refusal, script } from "../../support/play.ts";
import { repository } from "../../support/scratch.ts";

process.env.TZ = "Europe/Berlin";
// The clocks go forward in the night that follows.
const EVENING = new Date("2031-03-29T18:00:30+01:00");
const iso = (text) => new Date(text).toISOString();

test("a time as people write it means its next occurrence, also across a change of clocks", () => {
  const cases = {
    "2031-03-29T23:00+01:00": ["23:00", " 11PM ", "11 p.m.", "23.00", "today 23:00", "2031-03-29 23:00", "in 4h59m30s"],
    "2031-03-30T00:00+01:00": ["midnight", "12am", "24:00", "tomorrow", "2031-03-30"],
    "2031-03-30T07:30+02:00": ["7:30", "Tomorrow at 7:30am", "2031-03-30T07:30", "2031-03-30T05:30:00.000Z"],
    "2031-03-30T03:30+02:00": ["2:30"],
    "2031-03-30T17:59+02:00": ["17:59"],
    "2031-03-29T18:00+01:00": ["18:00"],
  };
  for (const [time, forms] of Object.entries(cases)) {
    for (const form of forms) assert.equal(readTime(form, EVENING).toISOString(), iso(time), form);
  }
});

test("a time that is unclear, impossible or past is refused", () => {
  for (const form of [
    "7",
    "25:00",
    "13pm",
    "7:60",
    "soon",
    "",
    "2031-04-31",
    "2031-04-31T10:00Z",
    "3/4/2031",
    "in 2",
  ]) {
    assert.throws(() => readTime(form, EVENING), /cannot be read/, form);
  }
  assert.throws(() => readTime("today 9:00", EVENING), /in the past/);
  assert.throws(() => readTime("in 99999d", EVENING), /ten years/);
});

test("working hours may pass midnight", () => {
  const night = Hours.parse("10pm – 07:00");
  const until = (hours, now) => closedUntil(hours, new Date(now))?.toISOString() ?? null;
  assert.equal(until(night, EVENING), iso("2031-03-29T22:00+01:00"));
  assert.equal(until(night, "2031-03-29T22:00+01:00"), null);
  assert.equal(until(night, "2031-03-30T06:59+02:00"), null);
  assert.equal(until(night, "2031-03-30T07:00+02:00"), iso("2031-03-30T22:00+02:00"));
  assert.equal(until(Hours.parse("9:00 to 17:00"), EVENING), iso("2031-03-30T09:00+02:00"));
  for (const bad of ["22-7", "9:00", "9:00-9:00", "1:00-2:00-3:00"]) assert.ok(!Hours.safeParse(bad).success, bad);
});

const project = () => repository({ "xone.toml": checks("true") });
const WORK = script("echo $XONE_TURN > work");

test("a task waits for its start time, holds nobody up, and starts by itself after a restart", async (t) => {
  const xone = await play(t);
  const folder = project();
  await assert.rejects(xone.add(folder, WORK, { at: "later" }), refusal("invalid"));
  const late = await xone.add(folder, WORK, { at: "in 1h" });
  assert.deepEqual([late.waiting.code, late.waiting.until], ["not-before", late.notBefore]);
  assert.equal((await xone.finish(folder, WORK)).state, "done");

  const { notBefore } = await xone.call("task.edit", { id: late.id, at: "in 1500ms" });
  await xone.kill();
  await xone.start();
  assert.ok((await xone.settled(late.id)).turns[0].startedAt >= notBefore);
});

test("outside the working hours nothing starts", async (t) => {
  const hour = (later) => `${(new Date().getUTCHours() + later) % 24}:00`;
  const xone = await play(t, { hours: `${hour(2)}-${hour(3)}` }, { TZ: "UTC" });
  const { id, waiting } = await xone.add(project(), WORK);
  assert.deepEqual([waiting.code, new Date(waiting.until).getUTCMinutes()], ["not-before", 0]);
  xone.configure({ ...xone.settings, hours: `${hour(23)}-${hour(2)}` });
  assert.equal((await xone.settled(id)).state, "done");
});

test("at the cap on unreviewed tasks no new one begins, and feedback still runs", async (t) => {
  const xone = await play(t, { max_unreviewed: 1 });
  const [one, two] = [await xone.add(project(), WORK), await xone.add(project(), WORK)];
  assert.equal((await xone.cli(["wait", one.id, two.id])).code, 4);
  assert.deepEqual([(await xone.get(two.id)).waiting.code, (await xone.get(two.id)).turns], ["review", []]);
  await xone.call("task.discard", { id: one.id });
  await xone.settled(two.id);
  await xone.call("task.restore", { id: one.id });
  await xone.call("task.feedback", { id: one.id, text: "Again" });
  assert.equal((await xone.settled(one.id)).turns.length, 2);
});
