import assert from "node:assert/strict";
import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import Sqlite from "better-sqlite3";
import { UserConfig } from "../../../daemon/config/user.ts";
import { Queue } from "../../../daemon/queue/queue.ts";
import { StoredJournal } from "../../../daemon/runner/journal.ts";
import { Store } from "../../../daemon/store/store.ts";
import { play, script } from "../../support/play.ts";
import { cleanEnv, repository, scratch } from "../../support/scratch.ts";
import { run } from "../../support/xone.ts";

function openQueue(t) {
  const store = new Store(join(scratch(), "xone.db"));
  t.after(() => store.close());
  const queue = new Queue(store, { current: UserConfig.parse({}) }, { tasks: scratch() });
  const projectId = store.projects.remember("/project", 1);
  const place = { projectId, root: "/project", origin: "0", target: "main", folderName: "f", attachments: [] };
  const { id } = queue.add({ ...place, title: "T", brief: "B", agent: "a", judge: null, checks: null });
  const dispatch = () => {
    const task = queue.get(id);
    queue.transition(task, { state: "running" }, { attempt: task.attempt + 1 });
    return queue.get(id);
  };
  return { store, queue, id, dispatch };
}

const parked = { state: "parked", reason: { code: "cut", message: "m", next: "n" } };

test("a stale attempt writes nothing: no transition, no thread and no event", async (t) => {
  const { store, queue, id, dispatch } = openQueue(t);
  const first = dispatch();
  const journal = new StoredJournal(store, queue, first);
  queue.transition(first, { state: "queued" });
  const second = dispatch();
  const seq = store.events.lastSeq(id);

  assert.throws(() => queue.transition(first, parked), { code: "illegal-state" });
  await assert.rejects(journal.thread("model").write(0, ["entry"]), /stale/);
  await assert.rejects(journal.post("findings", "text"), /stale/);
  journal.emit({ type: "notice", text: "late" });
  store.write(() => {});
  assert.deepEqual([queue.get(id), store.threads.read(id), store.events.lastSeq(id)], [second, [], seq]);
});

test("a discarded task is not brought back by the attempt that was running", (t) => {
  const { queue, id, dispatch } = openQueue(t);
  const running = dispatch();
  queue.transition(running, { state: "discarded" });
  for (const ending of [parked, { state: "queued" }]) assert.throws(() => queue.transition(running, ending));
  assert.equal(queue.get(id).state, "discarded");
});

test("an illegal transition is refused, and so is done without evidence for the head", (t) => {
  const { store, queue, id, dispatch } = openQueue(t);
  const done = { state: "done", caveats: [] };
  assert.throws(() => queue.transition(queue.get(id), done), { code: "illegal-state" });
  const running = dispatch();
  assert.throws(() => queue.transition(running, done, { head: "a" }), /done_has_evidence/);
  assert.throws(
    () => queue.transition(running, done, { head: "a", evidence: { commit: "b" } }),
    /evidence_is_about_head/,
  );
  assert.deepEqual(store.tasks.counts(), { queued: 0, running: 1, parked: 0, done: 0, discarded: 0 });
});

test("the store syncs every commit", (t) => {
  const { store } = openQueue(t);
  assert.equal(store.sql("PRAGMA journal_mode").pluck().get(), "wal");
  assert.equal(store.sql("PRAGMA synchronous").pluck().get(), 2);
});

test("a task whose state cannot be written is not run, is reported once, and holds nobody up", async (t) => {
  const xone = await play(t);
  const project = repository();
  await xone.call("queue.pause");
  const [bad, good] = [await xone.add(project, script("touch a")), await xone.add(project, script("touch b"))];
  const sqlite = new Sqlite(xone.store);
  t.after(() => sqlite.close());
  sqlite.exec(
    `CREATE TRIGGER broken BEFORE UPDATE ON tasks WHEN OLD.id = ${bad.id} BEGIN SELECT raise(ABORT, 'bad sector'); END`,
  );

  await xone.call("queue.resume");
  assert.equal((await xone.settled(good.id)).state, "done");
  assert.equal(xone.prompt(bad.id, 1), "");
  assert.equal(xone.log.match(/cannot write the task's state/g).length, 1);
  assert.match((await xone.call("daemon.status")).problems.join(), /Task 1 .*bad sector/);
  assert.equal((await xone.get(bad.id)).waiting.code, "disk");

  sqlite.exec("DROP TRIGGER broken");
  await xone.call("queue.resume");
  assert.equal((await xone.settled(bad.id)).state, "done");
});

test("an acknowledged command survives SIGKILL", async (t) => {
  const xone = await play(t);
  const project = repository();
  await xone.call("queue.pause");
  const [first, second] = [await xone.add(project, script("touch a")), await xone.add(project)];
  await xone.call("task.discard", { id: second.id });
  await xone.call("task.feedback", { id: first.id, text: "Remember this" });
  await xone.kill();

  await xone.start();
  assert.deepEqual(
    (await xone.call("task.list", { all: true })).map((task) => task.waiting?.code ?? task.state),
    ["paused", "discarded"],
  );
  await xone.call("queue.resume");
  await xone.settled(first.id);
  assert.match(xone.prompt(first.id, 1), /Remember this/);
});

test("a commit is on a synced ref before the store names it", async (t) => {
  // This git records its arguments, and stops just before the ref of a turn is written.
  const bin = scratch();
  const real = (await run(["sh", "-c", "command -v git"], { env: cleanEnv() })).stdout.trim();
  const xone = await play(t, {}, { PATH: `${bin}:${cleanEnv().PATH}` });
  const pause = `case "$*" in *update-ref*turn-1*) ${xone.cue.hold("ref")};; esac`;
  writeFileSync(join(bin, "git"), `#!/bin/sh\necho "$*" >> ${bin}/calls\n${pause}\nexec ${real} "$@"\n`);
  chmodSync(join(bin, "git"), 0o755);

  const { id } = await xone.add(repository(), script("touch a"));
  await xone.cue.reached("ref");
  const before = await xone.get(id);
  assert.equal(before.head, before.base);
  xone.cue.release("ref");
  assert.notEqual((await xone.settled(id)).head, before.base);
  const writes = readFileSync(join(bin, "calls"), "utf8").match(/^.*(update-index|write-tree|update-ref).*$/gm);
  assert.ok(writes.length >= 3 && writes.every((call) => call.includes("core.fsync=objects,reference")));
});
