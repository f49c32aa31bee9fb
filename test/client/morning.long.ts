import assert from "node:assert/strict";
import { test } from "node:test";
import { stripVTControlCharacters } from "node:util";
import { paint } from "../../client/cli/terminal/text.ts";
import { card } from "../../client/cli/views/card.ts";
import { httpError, scriptedModel } from "../support/model.ts";
import { checks, play, script } from "../support/play.ts";
import { git, repository, until } from "../support/scratch.ts";
import { inBackground, json, onTerminal } from "./run.ts";

function project() {
  const folder = repository({ "xone.toml": checks("test ! -e broken") });
  git(folder, "config", "user.name", "Test");
  git(folder, "config", "user.email", "test@example.com");
  return folder;
}

test("the report is in the order of need, fits a terminal, and only a plain reading marks it", async (t) => {
  const model = await scriptedModel(t, httpError(401));
  const xone = await play(t, { repairs: 0, agents: { local: model.agent() } });
  const folder = project();
  await xone.finish(folder, script("touch a"), { title: "A long title ".repeat(12) });
  await xone.finish(folder, script("touch broken"));
  await xone.finish(folder, script("echo 'QUESTION: Which port?'"));
  for (let added = 0; added < 2; added++) await xone.add(folder, "Work", { agent: "local" });
  await xone.when(4, ({ waiting }) => waiting?.code === "login");

  const { since } = (await json(xone, ["report"])).period;
  for (const args of [["--peek"], ["--since", "1h"]]) await xone.cli(["report", ...args]);
  assert.equal((await xone.cli(["report"], { env: { XONE_SOCKET: xone.watchSocket } })).code, 0);
  assert.equal((await xone.call("report.get")).period.since, since);

  const page = stripVTControlCharacters((await onTerminal(xone, ["report"])).stdout);
  assert.match(page, /^1 question, 1 hold, 1 parked and 1 to review\. 2 queued\./);
  assert.match(page, /Which port\?.*2 tasks wait.*401.*Checks failed.*Ready to land.*! no-judge.*1 done and 2 parked/s);
  assert.equal(page.match(/401/g).length, 1);
  assert.doesNotMatch(page, /^.{81}/m);
  assert.match((await xone.cli(["report"])).stdout, /Which port\?.*Checks failed.*no-judge.*No task ended/s);
  assert.match((await xone.cli(["stats"])).stdout, /^agent actor +3 +1 +0 +0 .*\?$/m);
});

test("in Markdown, what a person or an agent wrote stays text", async (t) => {
  const xone = await play(t);
  const title = "<b>x</b> [y](z) *a* `b` &amp; | ~c~ #";
  const question = String.raw`printf 'QUESTION: Which of these:\n\140\140\140\n# Heading\n<i>\033[2J\n'`;
  await xone.finish(repository(), script(question), { title });
  const { stdout } = await xone.cli(["report", "--markdown"]);
  const [outside, inside] = stdout.split(/^````.*\n/m);
  assert.ok(outside.includes(String.raw`\<b\>x\</b\> \[y\](z) \*a\* \`b\` \&amp; \| \~c\~ \#`));
  assert.ok(inside.includes("```\n# Heading\n<i>"), inside);
  assert.ok(!stdout.includes("\x1b"));
});

/** A review on a terminal. `press` waits for the keys to be offered. */
function reviewing(t, xone) {
  const cli = inBackground(t, xone, ["review"], { terminal: true });
  let pressed = 0;
  cli.offers = () => until(() => cli.stdout.split(":quit").length > pressed + 1, "the keys");
  cli.press = async (key) => {
    await cli.offers();
    pressed++;
    cli.child.stdin.write(key);
  };
  return cli;
}

test("review answers, shows, passes over, discards and lands with single keys", async (t) => {
  const xone = await play(t, { repairs: 0 }, { PAGER: "" });
  const folder = project();
  for (const code of ["echo fresh > a", "touch b", "touch c", "touch broken", "echo 'QUESTION: Which?'"]) {
    await xone.finish(folder, script(code));
  }
  await xone.call("queue.pause");
  assert.equal((await xone.cli(["review"])).code, 2);

  const cli = reviewing(t, xone);
  await cli.press("a");
  await cli.prints(/Ctrl-C cancels[\s\S]*> /);
  cli.child.stdin.write("The first\r");
  for (const key of "ndnxl") await cli.press(key);
  await cli.prints(/1 parked and 1 to review/);
  cli.child.stdin.end();
  assert.equal(await cli.exited, 0);
  assert.match(cli.stdout, /\+fresh/);
  const states = (await xone.call("task.list", { all: true })).map(({ state }) => state);
  assert.deepEqual(states, ["done", "discarded", "done", "parked", "queued"]);
  assert.equal((await xone.events(5)).find(({ type }) => type === "feedback").text, "The first");
  assert.equal((await xone.call("report.get")).ready.items[0].look, "current");
  assert.equal((await xone.get(3)).landed, git(folder, "rev-parse", "main"));
});

test("review decides nothing about a task that changed after it was shown, or by a key typed ahead", async (t) => {
  const xone = await play(t);
  await xone.finish(project(), script("echo $XONE_TURN > a"));
  const cli = reviewing(t, xone);
  cli.child.stdin.write("x");
  await cli.offers();
  await xone.call("task.feedback", { id: 1, text: "Again" });
  await xone.settled(1);
  await cli.press("x");
  await cli.press("q");
  cli.child.stdin.end();
  assert.equal(await cli.exited, 0);
  assert.match(cli.stdout, /has changed since it was shown/);
  assert.equal((await xone.get(1)).state, "done");
});

test("the report says what lands together, and a landed task leaves ls but keeps its caveats", async (t) => {
  const xone = await play(t);
  const folder = project();
  for (const code of ["echo 1 > a", "touch b", "echo 3 > a"]) await xone.finish(folder, script(code));
  await xone.call("stack.get", { wait: true });
  assert.match((await xone.cli(["report"])).stdout, /1 and 2 land together and pass\. 3 conflicts with 1 in a\./);

  await xone.call("task.land", { ids: [2] });
  assert.match(
    (await xone.cli(["ls", "-n", 1])).stdout,
    /^ID.*\n *3 +done.*\n… and 1 more done.*\n1 landed task not shown/,
  );
  assert.match((await xone.cli(["ls", "--all"])).stdout, /^ *2 +landed .*! no-judge/m);
  assert.equal((await json(xone, ["ls"])).length, 3);
  for (const verb of [["show", 2], ["timeline", 2], ["attach", 2], ["report"]]) {
    assert.match((await xone.cli(verb)).stdout, /landed.*no-judge/is, verb[0]);
  }
  await xone.call("task.undo", { id: 2 });
  assert.equal((await json(xone, ["stats"])).total.gate.sentBack, 1);
});

test("a card gives a task's start time, source, criteria and first words", async (t) => {
  const xone = await play(t);
  const task = await xone.add(project(), "Refined", { at: "in 2h" });
  assert.match((await xone.cli(["ls"])).stdout, /queued .*starts \d\d:\d\d on/);
  const more = { source: "tasks.md\n", criteria: ["It is fast", "It is right"], originalBrief: "Rough" };
  assert.match(
    paint(card({ ...task, ...more }, [], { width: 80 }, Date.now()), false),
    /Start +no sooner than.*Source +tasks.md\^J\n.*Criteria\n +- It is fast\n +- It is right.*first words\n +Rough/s,
  );
});
