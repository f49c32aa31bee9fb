import { execFileSync } from "node:child_process";
import Sqlite from "better-sqlite3";
import { repository } from "../support/scratch.ts";
import { shell } from "../support/xone.ts";
import { compare, median, report, startConfined, succeed, timed, xonectl } from "./measure.ts";
import { startPueue } from "./pueue.ts";

/** Gives a stopped daemon `count` done tasks, as copies of task 1, which really ran. */
export function fill(xone, count) {
  const sqlite = new Sqlite(xone.store);
  const copy = (table, own) => {
    const names = sqlite.pragma(`table_info(${table})`).map(({ name }) => name);
    const values = names.map((name) => (own.includes(name) ? "value" : `"${name}"`));
    const ids = `WITH RECURSIVE ids(value) AS (SELECT @first UNION ALL SELECT value + 1 FROM ids WHERE value < @count)`;
    return sqlite.prepare(`${ids} INSERT INTO ${table} SELECT ${values} FROM ids, ${table} WHERE ${own[0]} = 1`);
  };
  const range = { first: sqlite.prepare("SELECT max(id) + 1 FROM tasks").pluck().get(), count };
  for (const statement of [copy("tasks", ["id", "position"]), copy("turns", ["taskId"])]) statement.run(range);
  sqlite.close();
}

export async function listing(t) {
  const xone = await startConfined(t, { agents: { a: shell("echo done; touch out") } });
  const project = repository();
  await xone.finish(project);
  await xone.call("queue.pause");
  const node = ["node -e 0", () => succeed([process.execPath, "-e", "0"], xone.env)];
  const cli =
    (...args) =>
    () =>
      timed(() => xonectl(xone, ...args));
  const verbs = {
    status: cli("status"),
    ls: cli("ls"),
    show: cli("show", 1),
    add: cli("add", "Work", "--project", project),
  };
  const everyVerb = async (stored) => {
    for (const [name, sample] of Object.entries(verbs))
      await compare(`${name}, CLI, ${stored} stored`, 20, sample, node);
    report(`add, RPC, ${stored} stored`, await median(20, () => xone.add(project)));
  };
  const restartWith = async (count) => {
    // What `add` queued would lengthen the table of `ls`.
    for (const id of await xone.call("task.ids", { state: ["queued"] })) await xone.call("task.discard", { id });
    await xone.kill("SIGTERM");
    fill(xone, count);
    await xone.start();
  };
  await everyVerb("1 task");

  const pueue = await startPueue(t);
  await pueue?.fill(10_000);
  const peer = (...args) => [`pueue ${args.join(" ")}`, pueue && (() => pueue.run(...args))];
  await restartWith(10_000);
  await compare("ls, CLI, 10,000 tasks", 9, cli("ls"), peer("status"));
  await compare("ls --all --json, CLI, 10,000 tasks", 9, cli("ls", "--all", "--json"), peer("status", "--json"));
  report("task.list, RPC, 10,000 tasks", await median(9, () => xone.call("task.list", { all: true })));

  await restartWith(100_000);
  await everyVerb("100,000 tasks");
  await compare(
    "start → serving, 100,000 tasks",
    9,
    () => xone.kill("SIGTERM").then(() => timed(() => xone.start())),
    node,
  );
  const kilobytes = execFileSync("ps", ["-o", "rss=", "-p", String(xone.process.pid)], { encoding: "utf8" });
  report("idle memory, 100,000 tasks", Number(kilobytes) / 1024, undefined, "MB");
}
