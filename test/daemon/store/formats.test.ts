import assert from "node:assert/strict";
import { mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import Sqlite from "better-sqlite3";
import { Store } from "../../../daemon/store/store.ts";
import { TaskEvent } from "../../../shared/events.ts";
import { Task } from "../../../shared/task.ts";
import { fileOn } from "../../support/play.ts";
import { git, repository, scratch } from "../../support/scratch.ts";
import { makeXone, shell } from "../../support/xone.ts";

const schemaOf = (store) => store.sql("SELECT name, sql FROM sqlite_schema ORDER BY name").all();

test("a store of the first format opens whole, gets the schema of a new one, and its queue goes on", async (t) => {
  const xone = makeXone(t, { agents: { local: shell("cat > prompt") } });
  const project = repository();
  const dump = readFileSync(new URL("format-1.sql", import.meta.url), "utf8");
  const filled = dump.replaceAll("{project}", project).replaceAll("{tip}", git(project, "rev-parse", "main"));
  mkdirSync(dirname(xone.store));
  new Sqlite(xone.store).exec(filled).close();
  await xone.start();

  const tasks = Task.array().parse(await xone.call("task.list", { all: true }));
  assert.deepEqual(
    tasks.map(({ title, state, after }) => [title, state, after]),
    [
      ["Write the café's name", "done", null],
      ["Paint it", "parked", null],
      ["Go on from there", "queued", 2],
      ["Never mind", "discarded", null],
      ["Take a note", "queued", null],
    ],
  );
  assert.deepEqual([tasks[0].evidence.verdict, tasks[0].landed.length], ["pass", 40]);
  assert.match(tasks[1].reason.message, /Which colour\?/);
  const events = TaskEvent.array().parse(await xone.events(1));
  assert.equal(events.find(({ type }) => type === "tool-call").writes, "a.txt");
  assert.deepEqual(
    (await xone.call("task.timeline", { id: 2 })).map(({ name }) => name),
    ["0", "1.1", "1"],
  );
  assert.equal((await xone.call("schedule.list"))[0].tz, "Europe/Paris");

  assert.equal(tasks[4].waiting.code, "paused");
  await xone.call("queue.resume");
  assert.match(fileOn(await xone.settled(5), "prompt"), /Take a note.*Keep it short/s);
  assert.equal((await xone.add(project)).id, 6);
  await xone.kill("SIGTERM");

  const [old, fresh] = [new Store(xone.store), new Store(join(scratch(), "xone.db"))];
  assert.match(JSON.stringify(old.threads.read(2)), /Paint it.*b\.txt.*Which colour/);
  assert.deepEqual(schemaOf(old), schemaOf(fresh));
});
