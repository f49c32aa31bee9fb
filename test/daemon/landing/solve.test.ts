import assert from "node:assert/strict";
import { test } from "node:test";
import * as fc from "fast-check";
import { solve } from "../../../daemon/landing/solve.ts";

/** A world in which each of `fails` is a set of tasks that fails together, and each of `conflicts` a pair. */
function world({ fails = [], conflicts = [] }) {
  const tested = new Set();
  const isRed = (ids) => fails.some((set) => set.every((id) => ids.includes(id)));
  const trials = {
    async apply(task, onto) {
      const below = onto.split(" ").map(Number);
      const clashes = conflicts.some(([a, b]) => b === task.id && below.includes(a));
      return clashes ? { status: "conflict", files: ["f"], with: [] } : { task, commit: `${onto} ${task.id}` };
    },
    async test(steps) {
      tested.add(steps.at(-1).commit);
      return isRed(steps.map(({ task }) => task.id)) ? { command: "check" } : null;
    },
  };
  return { trials, tested, isRed };
}

const tasksOf = (count) => Array.from({ length: count }, (_, index) => ({ id: index + 1, needs: null }));

test("a hundred tasks that pass take one run, and a pair among them that fails is named in at most 17", async () => {
  const green = world({});
  assert.equal((await solve(tasksOf(100), "0", green.trials)).steps.length, 100);
  assert.equal(green.tested.size, 1);

  const red = world({ fails: [[17, 83]] });
  const { steps, out } = await solve(tasksOf(100), "0", red.trials);
  assert.deepEqual([steps.length, [...out.keys()], out.get(83).with], [99, [83], [17]]);
  assert.ok(red.tested.size <= 17, `${red.tested.size} runs`);
});

test("what is stacked always passes, and each task that stays out has a true cause", async () => {
  const id = fc.integer({ min: 1, max: 12 });
  const faults = fc.record({
    fails: fc.array(fc.uniqueArray(id, { minLength: 1, maxLength: 3 }), { maxLength: 4 }),
    conflicts: fc.array(fc.tuple(id, id), { maxLength: 4 }),
    needs: fc.array(fc.option(id, { freq: 2 }), { minLength: 12, maxLength: 12 }),
  });
  const property = fc.property(faults, async ({ needs, ...faults }) => {
    const tasks = needs.map((needs, index) => ({
      id: index + 1,
      needs: needs !== null && needs <= index ? needs : null,
    }));
    const { trials, isRed } = world(faults);
    const { steps, out } = await solve(tasks, "0", trials);
    const stacked = steps.map(({ task }) => task.id);
    assert.ok(!isRed(stacked));
    for (const { id, needs } of tasks) {
      const objection = out.get(id);
      assert.notEqual(stacked.includes(id), out.has(id));
      assert.equal(objection?.status === "after", needs !== null && !stacked.includes(needs));
      if (objection?.status === "fails") assert.ok(isRed([...stacked, id]));
      if (objection?.status === "conflict")
        assert.ok(faults.conflicts.some(([a, b]) => b === id && stacked.includes(a)));
      if (objection && objection.status !== "after")
        assert.ok(objection.with.every((other) => stacked.includes(other)));
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});
