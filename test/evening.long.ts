import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { json } from "./client/run.ts";
import { call, httpError, say, scriptedModel } from "./support/model.ts";
import { changed, checks, fileOn, outcomes, play, signals } from "./support/play.ts";
import { git, repository, scratch, until, writeFiles } from "./support/scratch.ts";

const PROJECTS = ["chained", "limited", "failing", "asking", "killed"];
const STEPS = [1, 2, 3, 4, 5, 6];

/** What the `n`th task of each project says, besides its title. */
const tasksOf = (cue) => ({
  chained: (n) => [n > 1 ? `after: chained ${n - 1}` : "", `$ echo ${n} >> steps`],
  limited: () => ["agent: local", "Write the file."],
  failing: (n) => [`$ touch ${n}`],
  asking: (n) => [n === 6 ? "after: asking 5" : "", n === 5 ? "$ echo 'QUESTION: Which colour?'" : `$ touch ${n}`],
  killed: (n) => [n === 2 ? `$ [ $XONE_TURN != 1 ] || { touch before; ${cue.hold("kill")}; }` : "", `$ touch ${n}`],
});

test("thirty tasks in five repositories get through chains, a usage limit, a failing base, a question and a kill", async (t) => {
  let reset = null;
  const model = await scriptedModel(t, ({ messages }) => {
    if (!messages.some(({ role }) => role === "tool")) return call("write", { path: "a.txt", content: "work" });
    reset ??= Date.now() + 3000;
    const wait = reset - Date.now();
    return wait > 0
      ? httpError(429, "You have reached your usage limit", { "retry-after-ms": `${wait}` })
      : say("Done");
  });
  const [top, cue] = [scratch(), signals()];
  const xone = await play(t, {
    concurrency: 3,
    repairs: 1,
    notices: { desktop: false, command: ["sh", "-c", `cat >> ${cue.file("notices")}`] },
    agents: { local: model.agent(undefined, { retries: 0 }) },
  });
  const tips = () =>
    PROJECTS.map((name) => git(join(top, name), "rev-parse", "HEAD") + git(join(top, name), "status", "-s"));
  for (const name of PROJECTS) {
    repository(
      { "xone.toml": checks(name === "failing" ? "false" : "test -e README.md") },
      { folder: join(top, name) },
    );
  }
  const before = tips();
  const sections = STEPS.flatMap((n) =>
    PROJECTS.map((name) => [`## ${name} ${n}`, `project: ${name}`, ...tasksOf(cue)[name](n)].join("\n\n")),
  );
  writeFiles(top, { "tasks.md": `# Tonight\n\n${sections.join("\n\n")}\n` });

  await xone.cli(["pause"]);
  assert.equal((await json(xone, ["add", "--file", join(top, "tasks.md")])).length, 30);
  const { findings, estimate } = await json(xone, ["preflight"]);
  const faults = findings.filter(({ status }) => status === "fault");
  assert.deepEqual([faults.map(({ subject }) => subject), estimate.tasks], [["failing"], 30]);
  assert.match(faults[0].message, /The base.* is failing\. `false` failed.*tasks 3, 8, 13, 18, 23, 28 will park/);
  await xone.cli(["resume"]);

  // The person has left.
  const notices = () => cue.lines("notices").map((line) => JSON.parse(line));
  await cue.reached("kill");
  await until(() => ["usage-limit", "base-failing"].every((code) => notices().some((each) => each.code === code)));
  await xone.kill();
  await xone.start();
  await until(() => notices().some(({ type }) => type === "idle"), "the night to end", 180_000);

  const tasks = Object.fromEntries((await xone.call("task.list")).map((task) => [task.title, task]));
  const ends = (name) =>
    STEPS.map((n) => tasks[`${name} ${n}`]).map(({ state, reason, waiting }) => (reason ?? waiting)?.code ?? state);
  const all = (end) => STEPS.map(() => end);
  assert.deepEqual(Object.fromEntries(PROJECTS.map((name) => [name, ends(name)])), {
    chained: all("done"),
    limited: all("done"),
    failing: all("base-failing"),
    asking: ["done", "done", "done", "done", "question", "after"],
    killed: all("done"),
  });
  for (const n of STEPS.slice(1)) assert.equal(tasks[`chained ${n}`].base, tasks[`chained ${n - 1}`].head);
  assert.match(fileOn(tasks["chained 6"], "steps"), /^(1\n)+(2\n)+(3\n)+(4\n)+(5\n)+6/);
  assert.deepEqual([outcomes(tasks["limited 1"])[0], tasks["limited 1"].evidence.verdict], ["limit", "pass"]);
  assert.deepEqual(
    [outcomes(tasks["killed 2"]), changed(tasks["killed 2"])],
    [
      ["crash", "completed"],
      ["2", "before"],
    ],
  );
  assert.deepEqual(
    notices()
      .map(({ type, code }) => code ?? type)
      .sort(),
    ["base-failing", "idle", "question", "usage-limit"],
  );
  assert.deepEqual(tips(), before);
});
