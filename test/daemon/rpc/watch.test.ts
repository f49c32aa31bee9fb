import assert from "node:assert/strict";
import { test } from "node:test";
import { play, script } from "../../support/play.ts";
import { connect } from "../../support/rpc.ts";
import { repository, until } from "../../support/scratch.ts";

test("watchers that attach before, during or after a run get every event once, and a stuck one slows nobody", async (t) => {
  const xone = await play(t);
  const watch = async (params) => {
    const watcher = await connect(xone.watchSocket);
    await watcher.call("task.watch", { id: 1, ...params });
    return watcher;
  };
  await xone.call("queue.pause");
  const count = (from) => `for i in $(seq ${from} ${from + 9}); do seq $((i * 20000 + 1)) $((i * 20000 + 20000)); done`;
  const { id } = await xone.add(repository(), script(count(0), xone.cue.hold("half"), count(10), "touch a"));
  const [before, stuck] = [await watch(), await watch()];
  stuck.socket.pause();
  await xone.call("queue.resume");
  await xone.cue.reached("half");
  xone.cue.release("half");
  const during = await Promise.all([watch(), watch(), watch()]);
  assert.equal((await xone.settled(id)).state, "done");

  const events = await xone.events(id);
  assert.deepEqual(
    events.map(({ seq }) => seq),
    events.map((_, index) => index + 1),
  );
  const output = events.flatMap(({ type, text }) => (type === "output" ? text : [])).join("");
  assert.ok(output === Array.from({ length: 400_000 }, (_, index) => `${index + 1}\n`).join(""));

  assert.ok(stuck.notifications.length < events.length);
  stuck.socket.resume();
  const expectations = [
    ...[before, stuck, ...during, await watch()].map((watcher) => [watcher, events]),
    [await watch({ after: 7 }), events.slice(7)],
    [await watch({ tail: 2 }), events.slice(-2)],
  ];
  for (const [{ notifications }, expected] of expectations) {
    await until(() => notifications.at(-1)?.state === "done");
    assert.deepEqual(notifications, expected);
  }
});

test("queue.watch sends a snapshot and then each change, also of why a task waits", async (t) => {
  const xone = await play(t, { concurrency: 2 });
  const project = repository();
  await xone.add(project, script(xone.cue.hold("turn"), "touch a"));
  await xone.cue.reached("turn");
  const [all, one] = [await connect(xone.watchSocket), await connect(xone.watchSocket)];
  assert.deepEqual(
    (await all.call("queue.watch")).tasks.map(({ state }) => state),
    ["running"],
  );
  await one.call("queue.watch", { ids: [1] });
  const latest = (id) => all.notifications.findLast(({ task }) => task.id === id)?.task;

  await xone.add(project, script("touch b"));
  await until(() => latest(2)?.waiting.code === "slots");
  assert.match(latest(2).waiting.message, /Its project runs 1 at a time \(parallel\)/);
  await xone.call("queue.pause");
  await until(() => latest(2).waiting.code === "paused");
  xone.cue.release("turn");
  await until(() => latest(1)?.state === "done" && one.notifications.at(-1)?.task.state === "done");
  assert.deepEqual(latest(1), await xone.get(1));
  assert.ok(one.notifications.every(({ task }) => task.id === 1));
});

test("a flood of output is stored in small events, none of which ends in half a character", async (t) => {
  const xone = await play(t);
  const { id } = await xone.finish(repository(), script(`node -e 'process.stdout.write("x" + "🌙".repeat(100_000))'`));
  const texts = (await xone.events(id)).filter(({ type }) => type === "output").map(({ text }) => text);
  assert.equal(texts.join(""), `x${"🌙".repeat(100_000)}`);
  assert.ok(texts.every((text) => text.isWellFormed() && text.length <= 16 * 1024));
});
