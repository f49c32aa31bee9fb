import assert from "node:assert/strict";
import { test } from "node:test";
import * as fc from "fast-check";
import { UserConfig } from "../../../daemon/config/user.ts";
import { Queue } from "../../../daemon/queue/queue.ts";
import { nextTask } from "../../../daemon/queue/scheduler.ts";
import { discard } from "../../../daemon/rpc/methods/discard.ts";
import { feedback } from "../../../daemon/rpc/methods/feedback.ts";
import { move } from "../../../daemon/rpc/methods/move.ts";
import { restore } from "../../../daemon/rpc/methods/restore.ts";
import { retry } from "../../../daemon/rpc/methods/retry.ts";
import { finish } from "../../../daemon/runner/finish.ts";
import { Store } from "../../../daemon/store/store.ts";

const CONCURRENCY = 3;
const PARALLEL = [1, 2, 3];
const config = {
  current: UserConfig.parse({ concurrency: CONCURRENCY, agents: { a: { kind: "command", command: ["true"] } } }),
};

/** The real store, queue and handlers. The test plays the runner, so that it can end attempts in any order. */
function setup() {
  const store = new Store(":memory:");
  const queue = new Queue(store, config, { tasks: "/tasks" });
  for (const [index, parallel] of PARALLEL.entries()) store.projects.remember(`/${index}`, parallel);
  const real = {
    store,
    queue,
    runner: { stop() {}, async ended() {}, disk: { check() {}, writeWithReserve: (write) => write() } },
    attempts: new Map(),
    served: [0, 0, 0],
  };
  // `tasks` is in queue order. An attempt keeps its slot until it ends, whatever happens to its task.
  return { real, model: { tasks: [], attempts: new Map(), served: [], paused: new Set() } };
}

const command = (name, run) => ({
  check: () => true,
  toString: () => name,
  async run(model, real) {
    await run(model, real);
    const states = real.store.tasks
      .list(["queued", "running", "parked", "done", "discarded"])
      .map(({ id, state }) => [id, state]);
    assert.deepEqual(
      states,
      model.tasks.map(({ id, state }) => [id, state]),
    );
    for (const [state, count] of Object.entries(real.store.tasks.counts())) {
      assert.equal(count, model.tasks.filter((task) => task.state === state).length);
    }
  },
});

const add = (project) =>
  command(`add to ${project}`, (model, { queue }) => {
    const place = { projectId: project + 1, root: "/", origin: "0", target: "main", folderName: "f", attachments: [] };
    const { id } = queue.add({ ...place, title: "T", brief: "B", agent: "a", judge: null, checks: null });
    model.tasks.push({ id, project, state: "queued" });
  });

const pause = (project) =>
  command(`toggle the pause of ${project}`, (model, { store }) => {
    if (!model.paused.delete(project)) model.paused.add(project);
    store.projects.setPaused(model.paused.has(project), project + 1);
  });

const dispatch = () =>
  command("dispatch", (model, { store, queue, attempts, served }) => {
    const busy = [...model.attempts.keys()];
    const hasRoom = (project) => busy.filter((task) => task.project === project).length < PARALLEL[project];
    const queued = model.tasks.filter(({ state }) => state === "queued");
    const able = queued.filter(
      (task) => hasRoom(task.project) && !model.paused.has(task.project) && !busy.includes(task),
    );
    const firstOf = ({ project }) => queued.findIndex((task) => task.project === project);
    const lastServed = ({ project }) => model.served.lastIndexOf(project);
    const [expected] =
      busy.length < CONCURRENCY ? able.sort((a, b) => lastServed(a) - lastServed(b) || firstOf(a) - firstOf(b)) : [];

    const queues = store.projects
      .withQueuedTasks()
      .map(({ id }) => ({ projectId: id, servedAt: served[id - 1], tasks: store.tasks.candidates(id) }));
    const next = nextTask(queues, queue.conditions());
    assert.equal(next?.id, expected?.id);
    if (!next) return;
    const task = queue.get(next.id);
    queue.transition(task, { state: "running" }, { attempt: task.attempt + 1 });
    queue.slots.set(task.id, task.projectId);
    attempts.set(task.id, {
      task: queue.get(task.id),
      scrub: String,
      feedbackSeen: store.messages.newestPendingFeedback(task.id),
    });
    served[expected.project] = model.served.push(expected.project);
    expected.state = "running";
    model.attempts.set(expected, { gotFeedback: false });
  });

const end = (pick, state) =>
  command(`end attempt ${pick} as ${state}`, (model, real) => {
    const [task, seen] = [...model.attempts][pick % model.attempts.size] ?? [];
    if (!task) return;
    const attempt = real.attempts.get(task.id);
    real.store.tasks.update(task.id, { head: "h", evidence: { commit: "h" } });
    const data = { done: { caveats: [] }, parked: { reason: { code: "cut", message: "m", next: "n" } } }[state];
    finish(real, attempt, { state, ...data }, { workedMs: 1, feedbackSeen: attempt.feedbackSeen });
    real.queue.slots.delete(task.id);
    model.attempts.delete(task);
    if (task.state === "running") task.state = seen.gotFeedback ? "queued" : state;
  });

/** Where each of the person's commands takes a task, from each state that allows it. */
const VERBS = {
  feedback: [feedback, { queued: "queued", running: "running", parked: "queued", done: "queued" }, { text: "More" }],
  retry: [retry, { parked: "queued" }],
  discard: [discard, { queued: "discarded", running: "discarded", parked: "discarded", done: "discarded" }],
  restore: [restore, { discarded: "parked" }],
  move: [move, { queued: "queued" }, { first: true }],
};

const order = (verb, pick) =>
  command(`${verb} task ${pick}`, async (model, real) => {
    const task = model.tasks[pick % model.tasks.length];
    if (!task) return;
    const [handler, moves, params] = VERBS[verb];
    const send = async () => handler({ id: task.id, ...params }, real);
    if (!moves[task.state]) return assert.rejects(send, { code: "illegal-state" });
    await send();
    task.state = moves[task.state];
    if (verb === "feedback" && model.attempts.has(task)) model.attempts.get(task).gotFeedback = true;
    if (verb !== "move") return;
    const first = model.tasks.findIndex(({ state }) => state === "queued");
    model.tasks.splice(first, 0, ...model.tasks.splice(model.tasks.indexOf(task), 1));
  });

test("any sequence of commands, dispatches and endings leaves the queue as a simple model says", async () => {
  const commands = fc.commands(
    [
      fc.nat(2).map(add),
      fc.nat(2).map(pause),
      fc.constant(dispatch()),
      fc.constant(dispatch()),
      fc.tuple(fc.nat(9), fc.constantFrom("done", "parked", "queued")).map((args) => end(...args)),
      ...Array(2).fill(fc.tuple(fc.constantFrom(...Object.keys(VERBS)), fc.nat(9)).map((args) => order(...args))),
    ],
    { maxCommands: 120, size: "max" },
  );
  await fc.assert(
    fc.property(commands, (sequence) => fc.asyncModelRun(setup, sequence)),
    { seed: 1, numRuns: 50 },
  );
});
