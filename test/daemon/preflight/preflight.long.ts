import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { test } from "node:test";
import { inBackground, json } from "../../client/run.ts";
import { httpError, scriptedModel } from "../../support/model.ts";
import { checks, isAlive, play, refusal, script } from "../../support/play.ts";
import { repository, scratch, until } from "../../support/scratch.ts";

const named = (name, toml) => repository({ "xone.toml": toml }, { folder: `${scratch()}/${name}` });
const about = ({ findings }, subject) => findings.filter((finding) => finding.subject === subject);

test("preflight names each thing that would stop the night, with its fix, and changes no task", async (t) => {
  const model = await scriptedModel(t, httpError(401), { judge: httpError(401) });
  const xone = await play(t, {
    notices: { command: ["no-such-notifier"] },
    agents: { keyless: model.agent(), unused: model.agent() },
  });
  await xone.call("queue.pause");
  const [sound, gone] = [named("sound", checks("true")), named("gone", checks("true"))];
  await xone.add(named("failing", checks("echo 'error: 1 is not 2'; false")));
  await xone.add(named("broken", `setup = "exit 3"\n${checks("true")}`));
  await xone.add(named("bare", checks("no-such-runner")));
  await xone.add(gone);
  await xone.add(sound, "Work", { agent: "keyless" });
  await xone.add(sound, "Work", { after: (await xone.call("task.stop", { id: (await xone.add(sound)).id })).id });
  await xone.add(named("waived", checks("false")), "Work", { allowBaseFailures: true });
  await xone.add(sound, "Work", { check: ["test -e out"] });
  rmSync(gone, { recursive: true });

  const before = await xone.call("task.list");
  const { code, stdout, stderr } = await xone.cli(["preflight"]);
  assert.equal(code, 1);
  assert.match(stderr, /^\d\/8 broken: exit 3$/m);
  const [all, list] = stdout.split("6 faults would stop work tonight:\n");
  assert.deepEqual(list.match(/(?<=^✗ )(agent )?\w+(?=.*\n +Next: )/gm), [
    "agent keyless",
    "failing",
    "broken",
    "bare",
    "gone",
    "queue",
  ]);
  assert.match(list, /failing +The base, \w+ for main, is failing\..*1 is not 2.*task 1 will park/);
  assert.match(list, /task 7 will not start.*task 6, which is parked/);
  assert.match(list, /7 tasks to run\. There is no estimate.*\nThe queue is paused/);
  for (const line of [
    /^✓ agent actor .*who is billed/m,
    /^! waived/m,
    /^! notices .*no-such-notifier/m,
    /^! sound .*task 9 will park/m,
    /^. disk/m,
    /^. power/m,
  ]) {
    assert.match(all, line);
  }
  assert.doesNotMatch(all, /unused/);
  assert.deepEqual(await xone.call("task.list"), before);
});

test("preflight warms the workspaces, tells add and the gate of the base, and estimates from past tasks", async (t) => {
  const xone = await play(t);
  const project = named("app", `setup = '${xone.cue.note("setups")}'\n${checks("test -e out")}`);
  await xone.call("queue.pause");
  await xone.add(project, script("sleep 0.3; touch out"));
  await xone.call("queue.preflight");
  assert.equal(xone.cue.lines("setups").length, 2);
  assert.match((await xone.add(project, script("touch out"), { at: "in 5h" })).notes.join(), /known to fail/);
  await xone.call("queue.resume");
  assert.equal((await xone.settled(1)).state, "done");
  assert.equal(xone.cue.lines("setups").length, 3);

  const times = (await xone.events(1)).filter(({ type }) => type === "state").map(({ at }) => Date.parse(at));
  const { estimate } = await json(xone, ["preflight"]);
  const takes = Date.parse(estimate.finishAt) - Date.parse((await xone.get(2)).notBefore);
  assert.deepEqual([estimate.tasks, estimate.samples], [1, 1]);
  assert.ok(takes >= 300 && Math.abs(takes - (times[2] - times[1])) < 200, `${takes} ms, after ${times}`);
});

test("preflight waits for a project's parallel, and no task starts meanwhile", async (t) => {
  const xone = await play(t);
  const { cue } = xone;
  const project = named("app", checks(cue.note("order", "check [$XONE_TASK]")));
  await xone.add(project, script(cue.hold("work"), "touch one"));
  await xone.add(project, script(cue.note("order", "second"), "touch two"));
  await cue.reached("work");
  const [skipped] = about(await xone.call("queue.preflight", { wait: "0" }), "app");
  assert.match(`${skipped.status} ${skipped.message}`, /^warning Not checked .*taken by task 1/);
  await assert.rejects(xone.call("queue.preflight", { wait: "soon" }), refusal("invalid"));

  const cli = inBackground(t, xone, ["preflight"]);
  await cli.prints(/waiting for task 1/);
  await assert.rejects(xone.call("queue.preflight"), refusal("illegal-state", /under way/));
  cue.release("work");
  assert.equal(await cli.exited, 0);
  await xone.settled(2);
  assert.deepEqual(cue.lines("order"), ["check [1]", "check []", "second", "check [2]"]);
});

test("Ctrl-C or a shutdown ends preflight's check, frees the queue and blames no base", async (t) => {
  const xone = await play(t);
  const { cue } = xone;
  const project = named("app", checks(`[ -n "$XONE_TASK" ] || { ${cue.note("pids", "$$")}; exec sleep 600; }`));
  await xone.add(project, script("touch out"), { at: "in 5h" });
  const cli = inBackground(t, xone, ["preflight"]);
  await until(() => cue.lines("pids").length === 1);
  const { id, waiting } = await xone.add(repository(), script("touch out"));
  assert.deepEqual([waiting.code, waiting.needsPerson], ["paused", false]);
  cli.child.kill("SIGINT");
  assert.equal((await xone.settled(id)).state, "done");
  assert.equal(isAlive(cue.lines("pids")[0]), false);

  const cut = assert.rejects(xone.call("queue.preflight"));
  await until(() => cue.lines("pids").length === 2);
  assert.equal(await xone.kill("SIGTERM"), 0);
  await cut;
  assert.deepEqual(cue.lines("pids").map(isAlive), [false, false]);
  await xone.start();
  assert.doesNotMatch((await xone.add(project)).notes.join(), /known to fail/);
});
