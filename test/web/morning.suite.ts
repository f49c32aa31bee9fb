import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ownRepository } from "../demo/sample.ts";
import { play, script } from "../support/play.ts";
import { cleanEnv, git, repository, scratch, until, writeFiles } from "../support/scratch.ts";
import { browse, needsChromium, openBoard } from "./browser.ts";

test("in the morning a question is answered, and what passes together lands", needsChromium, async (t) => {
  const xone = await play(t);
  const project = ownRepository({ "a.txt": "start\n" });
  const work = (title, ...lines) => xone.finish(project, script(...lines), { title });
  await work("Change a", "echo one > a.txt");
  await work("Change a too", "echo two > a.txt");
  await work("Add b", "echo b > b.txt");
  await xone.finish(repository(), script("touch c", "[ $XONE_TURN != 1 ] || echo 'QUESTION: Which colour?'"));
  writeFiles(project, { "README.md": "An edit of the person's\n" });
  const { page, press, sees, column, card } = await openBoard(t, xone);

  await page.keyboard.press("m");
  await sees("1 question and 3 to review.");
  await sees("Tasks 1 and 3 land together and pass.");
  await sees("Task 2 conflicts with 1 in a.txt.");
  assert.equal(await column("The night").getByRole("img", { name: /^ran / }).count(), 4);

  await column("Questions").getByRole("textbox").fill("Blue");
  await press("Send");
  await column("Questions").waitFor({ state: "detached" });
  await xone.when(4, ({ state }) => state === "done");
  assert.match(xone.prompt(4, 2), /Blue/);

  await press("Land 2 tasks");
  await sees("No judge", page.getByRole("dialog"));
  await press("Land on main");
  await sees("#1 and #3 landed on main.");
  const contents = ["a.txt", "b.txt", "README.md"].map((name) => readFileSync(join(project, name), "utf8"));
  assert.deepEqual(contents, ["one\n", "b\n", "An edit of the person's\n"]);
  assert.equal(git(project, "rev-list", "--count", "main"), "3");
  await sees("went back to its agent.");
  await xone.settled(2);

  await sees("2 landed");
  await press("Mark as read");
  await sees("Nothing happened.");

  await page.keyboard.press("b");
  await sees("Landed", card("Done", 3));
  await card("Done", 3).click();
  await press("Undo");
  await press("Revert on main");
  await sees("Needs you", page.locator(".task-head"));
  assert.equal(git(project, "ls-tree", "main", "b.txt"), "");
});

test(
  "the Land button takes what land --all takes, and so no task that was accepted with a failing check",
  needsChromium,
  async (t) => {
    const xone = await play(t, { repairs: 0 });
    const project = ownRepository({ "xone.toml": 'checks = ["test ! -e red"]' });
    const { id } = await xone.finish(project, script("touch red"));
    await xone.finish(project, script("touch a"));
    // A paused queue leaves the stack unchecked.
    await xone.call("queue.pause");
    await xone.call("task.accept", { id });
    const { page, press, sees } = await openBoard(t, xone);

    await page.keyboard.press("m");
    await press("Land 2 tasks");
    await press("Land on main");
    await sees("#2 landed on main.");
    await sees("it lands only by name");
    assert.equal(git(project, "ls-tree", "main", "red"), "");
  },
);

test("a task that cannot land says why, and a second look shows only what is new", needsChromium, async (t) => {
  const xone = await play(t);
  const project = ownRepository({ "a.txt": "start\n" });
  await xone.finish(project, script("echo one > a.txt"));
  writeFiles(project, { "a.txt": "not committed\n" });
  const { page, press, tab, sees, card } = await openBoard(t, xone);
  await card("Done", 1).click();
  await press("Land");
  await press("Land on main");
  await sees(/a\.txt/, page.locator(".toast, dialog [role=alert]"));
  assert.equal(git(project, "rev-list", "--count", "main"), "1");

  await page.reload();
  await tab("Diff");
  await sees("one", page.locator(".line.added"));
  await page.getByLabel("Message to the agent").fill(script("echo more > new.txt"));
  await press("Send");
  await sees("2 files");
  await press("Since you last looked");
  await sees("1 file");
  assert.deepEqual(await page.locator(".line .code").allTextContents(), ["more"]);
});

test("the demo serves a board on which its task lands, and Ctrl-C then cleans up", needsChromium, async (t) => {
  const temporary = scratch();
  const env = { ...cleanEnv(), TMPDIR: temporary, TSX_DISABLE_CACHE: "1" };
  const demo = spawn(process.execPath, [join(import.meta.dirname, "../demo/main.ts"), "--board"], {
    env,
  });
  t.after(() => demo.kill());
  let printed = "";
  demo.stdout.on("data", (text) => (printed += text));
  const [address] = await until(() => printed.match(/^http:.*#code=.*/m));
  const { card, press, sees } = await browse(t, new URL(address));
  await card("Done", 1).click();
  await press("Land");
  await press("Land on main");
  await sees("#1 landed on main.");
  demo.kill("SIGINT");
  assert.deepEqual(await once(demo, "close"), [0, null]);
  assert.deepEqual(readdirSync(temporary), []);
});
