import assert from "node:assert/strict";
import { test } from "node:test";
import { ownRepository } from "../demo/sample.ts";
import { play, script } from "../support/play.ts";
import { git, repository, until } from "../support/scratch.ts";
import { needsChromium, openBoard, PHONE } from "./browser.ts";

/** Presses Tab until the focus is on `target`. */
async function tabTo(page, target, key = "Tab") {
  await target.waitFor();
  for (let presses = 0; presses < 30; presses++) {
    if (await target.evaluate((element) => element === document.activeElement)) return;
    await page.keyboard.press(key);
  }
  assert.fail(`${key} never reaches ${target}`);
}

test("by keyboard alone a task is added, answered, rewound and landed", needsChromium, async (t) => {
  const xone = await play(t);
  const project = ownRepository({ "a.txt": "start\n" });
  const { page, keys, sees, card, focused } = await openBoard(t, xone);
  const use = async (name) => {
    await tabTo(page, page.getByRole("button", { name, exact: true }), "Shift+Tab");
    await keys("Enter");
  };
  const reaches = (state) => sees(state, page.locator(".task-head"));

  await sees("No tasks yet");
  await keys("n");
  await focused("[aria-label=Brief]");
  await page.keyboard.insertText(script("echo one > a.txt", "[ $XONE_TURN != 1 ] || echo 'QUESTION: More?'"));
  await keys("Tab");
  await page.keyboard.insertText(project);
  await keys("Control+Enter");
  await card("Needs you", 1).waitFor();

  await keys("j");
  await focused(".card");
  await keys("Enter");
  await focused("#pane");
  await keys("f");
  await page.keyboard.insertText(script("echo two > a.txt"));
  await keys("Control+Enter");
  await reaches("Done");

  await keys("Escape", "4");
  await sees("two", page.locator(".line.added"));
  const points = await xone.call("task.timeline", { id: 1 });
  for (const { name } of points
    .slice(
      points.findIndex(({ name }) => name === "1"),
      -1,
    )
    .reverse()) {
    await keys("h");
    await page.locator("[data-chosen=true]").getByText(name, { exact: true }).waitFor();
  }
  await use("Rewind to here");
  await reaches("Needs you");
  await use("Accept");
  await use("Land");
  await sees("Accepted", page.getByRole("dialog"));
  await keys("Enter");
  await reaches("Landed");
  assert.equal(git(project, "show", "main:a.txt"), "one");
});

test(
  "keys that follow each other at once all count, and reach a column that a phone hides",
  needsChromium,
  async (t) => {
    const xone = await play(t);
    const project = repository();
    await xone.finish(project, script("touch new"));
    await xone.call("queue.pause");
    for (const brief of ["Two", "Three", "Four", "Five"]) await xone.add(project, brief);
    const { page, keys, card, focused } = await openBoard(t, xone, { viewport: PHONE });

    await card("Done", 1).waitFor();
    await keys("j");
    await focused('[data-task="2"]');
    await keys("J", "J", "J");
    const order = async () => (await xone.call("task.list", { state: ["queued"] })).map(({ id }) => id).join();
    await until(async () => (await order()) === "3,4,5,2", "three moves", 10_000);
    await keys("l");
    await focused('[data-task="1"]');
    await keys("/", "Enter");
    await focused('[data-task="1"]');
    assert.equal(await page.locator(".card:visible").count(), 1);
  },
);
