import assert from "node:assert/strict";
import { test } from "node:test";
import * as fc from "fast-check";
import { branchOf, titleOf } from "../../../daemon/queue/naming.ts";
import { nextTask, whyWaiting } from "../../../daemon/queue/scheduler.ts";

const WAIT = { code: "branch-in-use", message: "", until: null, needsPerson: true };

/** Starts tasks until none can start, as the runner does. */
function startAll(tasks, { concurrency, projects, paused = false }) {
  const conditions = {
    paused,
    concurrency,
    projects: new Map(projects.map((project, id) => [id, { id, ...project }])),
    slots: new Map(),
    unwritable: new Map(),
    agentWait: () => null,
    chainWait: () => null,
    offHours: null,
    reviewWait: null,
  };
  const servedAt = projects.map(() => 0);
  const started = [];
  for (;;) {
    const left = tasks.filter((task) => !started.includes(task));
    const queues = projects.map((_, id) => ({
      projectId: id,
      servedAt: servedAt[id],
      tasks: left.filter(({ projectId }) => projectId === id),
    }));
    const next = nextTask(queues, conditions);
    if (!next) return { started, left, conditions };
    servedAt[next.projectId] = started.push(next);
    conditions.slots.set(next.id, next.projectId);
  }
}

test("projects take turns, and within one it is queue order", () => {
  const tasks = [0, 0, 0, 1, 1, 2].map((projectId, id) => ({ id, projectId, wait: null }));
  const { started } = startAll(tasks, { concurrency: 9, projects: Array(3).fill({ parallel: 9 }) });
  assert.deepEqual(
    started.map(({ id }) => id),
    [0, 3, 5, 1, 4, 2],
  );
});

test("the limits hold, no slot idles while a task could use it, and every task left says why it waits", async () => {
  const setting = fc.record({
    concurrency: fc.integer({ min: 1, max: 6 }),
    paused: fc.constantFrom(false, false, false, true),
    projects: fc.array(fc.record({ parallel: fc.integer({ min: 1, max: 3 }), paused: fc.constantFrom(0, 0, 1) }), {
      minLength: 3,
      maxLength: 3,
    }),
  });
  const queued = fc.array(fc.record({ projectId: fc.nat(2), wait: fc.constantFrom(null, null, WAIT) }));
  const property = fc.property(setting, queued, (setting, drawn) => {
    const tasks = drawn.map((task, id) => ({ id, ...task }));
    const { started, left, conditions } = startAll(tasks, setting);
    const able = setting.projects.map(({ parallel, paused }, id) =>
      tasks.filter((task) => task.projectId === id && !task.wait && !paused && !setting.paused).slice(0, parallel),
    );
    assert.equal(started.length, Math.min(setting.concurrency, able.flat().length));
    for (const [id, first] of able.entries()) {
      const own = started.filter(({ projectId }) => projectId === id);
      assert.deepEqual(own, first.slice(0, own.length));
    }
    for (const task of left) assert.notEqual(whyWaiting(task, conditions), null);
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test("any brief gives a one-line title and a branch name that needs no quoting", async () => {
  assert.equal(titleOf("\n\n## Fix the café's   parser\r\nMore"), "Fix the café's parser");
  assert.equal(branchOf(7, "Fix the café's parser!"), "xone/7-fix-the-cafes-parser");
  assert.equal(branchOf(7, "修正"), "xone/7-task");
  const property = fc.property(fc.string({ unit: "binary", size: "large" }), (brief) => {
    const title = titleOf(brief);
    assert.ok([...title].length <= 72 && !/\p{Cc}/u.test(title));
    assert.match(branchOf(1, title), /^xone\/1(-[a-z0-9]+)+$/);
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});
