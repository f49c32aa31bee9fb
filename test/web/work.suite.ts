import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { changed, codes, play, script } from "../support/play.ts";
import { repository, until } from "../support/scratch.ts";
import { needsChromium, openBoard } from "./browser.ts";

/** Hands the page a file as a drop or a paste does. */
function hand(field, how, name, content) {
  return field.evaluate(
    (element, [how, name, content]) => {
      const data = new DataTransfer();
      data.items.add(new File([content], name));
      const init = { dataTransfer: data, clipboardData: data, bubbles: true, cancelable: true };
      element.dispatchEvent(how === "drop" ? new DragEvent(how, init) : new ClipboardEvent(how, init));
    },
    [how, name, content],
  );
}

test("a task is added, watched, answered, commented on and rewound", needsChromium, async (t) => {
  const xone = await play(t);
  const project = repository({ "sum.js": "const a = 1;\nconst b = 2;\n" });
  const { page, card, press, tab, sees } = await openBoard(t, xone);

  await press("Add the first task");
  const brief = page.getByLabel("Brief");
  await brief.fill(
    script("echo Looking around", xone.cue.hold("look"), "[ $XONE_TURN != 1 ] || echo 'QUESTION: Which value?'"),
  );
  await hand(brief, "drop", "mock up.txt", "dropped");
  await hand(brief, "paste", "image.png", "pasted");
  await page.getByLabel("Project").fill("/nowhere");
  await press("Add task");
  await sees("/nowhere", page.getByRole("alert"));
  await page.getByLabel("Project").fill(project);
  await press("Add task");
  await card("Running", 1).click();
  const attached = (await xone.get(1)).attachments.map(({ name, path }) => [name, readFileSync(path, "utf8")]);
  assert.deepEqual(attached, [
    ["mock up.txt", "dropped"],
    ["image.png", "pasted"],
  ]);

  await sees("Looking around", page.getByRole("region", { name: "Transcript" }));
  xone.cue.release("look");
  await sees("Which value?", page.getByRole("region", { name: "Where it stands" }));
  await page.getByPlaceholder("Answer the agent").fill(script("printf 'const a = 1;\\nconst b = 42;\\n' > sum.js"));
  await page.keyboard.press("Control+Enter");
  await sees("Done", page.locator(".task-head"));

  await tab("Diff");
  await page.locator(".line.added .hljs-number", { hasText: "42" }).waitFor();
  await press("Comment on line 2 of sum.js");
  await page.getByLabel("Comment on sum.js:2").fill("Name this number.");
  await press("Comment on removed line 2 of sum.js");
  await page.getByLabel("Comment on sum.js:2").first().fill("Who used the old one?");
  await page.getByLabel("Message to the agent").fill(script("echo later > later.txt"));
  await press("Send 2 comments");
  const third = await xone.when(1, ({ state, turns }) => state === "done" && turns.length === 3);
  const sent = (await xone.events(1)).filter(({ type }) => type === "feedback");
  assert.equal(sent.length, 2);
  assert.match(sent[1].text, /sum\.js:2.*\n> const b = 42;\n\nName this number\..*> const b = 2;\n\nWho used the old/s);
  assert.ok(xone.prompt(1, 3).includes("Name this number."));
  assert.deepEqual(changed(third), ["later.txt", "sum.js"]);

  await tab("Timeline");
  await sees("later.txt");
  const points = await xone.call("task.timeline", { id: 1 });
  await page.getByRole("slider").fill(String(points.findIndex(({ name }) => name === "2")));
  await sees("42", page.locator(".line.added"));
  await press("Rewind to here");
  await sees("You rewound it to point 2.");
  assert.deepEqual(changed(await xone.get(1)), ["sum.js"]);
});

test("a task is edited, stopped, retried, accepted, discarded and restored", needsChromium, async (t) => {
  const xone = await play(t);
  const { page, card, press, sees } = await openBoard(t, xone);
  await xone.add(repository(), "First");
  await xone.settled(1);
  await press("Pause");
  await sees("The queue is paused.");
  await xone.add(repository(), "Second");

  await card("Queued", 2).click();
  await press("Edit");
  assert.doesNotMatch(await page.getByRole("combobox", { name: "Agent" }).textContent(), /Default/);
  await page.getByLabel("Brief").fill(script("touch new", xone.cue.hold("work"), "echo 'QUESTION: Enough?'"));
  await press("Save");
  await sees("Scripted work", page.getByRole("heading", { level: 1 }));
  await press("Resume");
  await xone.cue.reached("work");
  await press("Stop");
  await sees("Needs you", page.locator(".task-head"));
  await page.goto("/tasks/2/timeline");
  await sees("cut (stop)");
  await press("Retry");
  await sees("Running", page.locator(".task-head"));
  xone.cue.release("work");
  await sees("Enough?");
  await press("Accept");
  assert.ok(codes((await xone.when(2, ({ state }) => state === "done")).caveats).includes("accepted"));
  await page.keyboard.press("Escape");
  await sees("Accepted", card("Done", 2));

  await card("Done", 2).click();
  await press("Discard");
  await sees("Discarded", page.locator(".task-head"));
  await page.goto("/");
  await page.getByRole("link", { name: "1 discarded" }).click();
  await card("Discarded", 2).click();
  await press("Restore");
  await xone.when(2, ({ state }) => state === "parked");
});

test("the queue is searched, filtered and reordered, by keys, by drag and from elsewhere", needsChromium, async (t) => {
  const xone = await play(t);
  await xone.call("queue.pause");
  const [one, other] = [repository(), repository()];
  for (const brief of ["Apple pie", "Pear tart", "Apple cake"]) await xone.add(one, brief);
  await xone.add(other, "Plum jam");
  const { page, card, column, keys, focused } = await openBoard(t, xone);
  const shows = (...ids) =>
    until(
      async () => `${await column("Queued").locator(".id").allTextContents()}` === `${ids.map((id) => `#${id}`)}`,
      `${ids}`,
      10_000,
    );

  await shows(1, 2, 3, 4);
  await keys("j", "j", "J");
  await shows(1, 3, 2, 4);
  await focused('[data-task="2"]');
  await keys("Enter");
  await page.getByRole("heading", { name: "Pear tart", level: 1 }).waitFor();
  await keys("Escape");
  await focused('[data-task="2"]');

  await card("Queued", 4).dragTo(card("Queued", 1), { targetPosition: { x: 40, y: 8 } });
  await shows(4, 1, 3, 2);
  await xone.call("task.move", { id: 1, last: true });
  await shows(4, 3, 2, 1);

  await keys("/");
  await page.keyboard.type("apple");
  await shows(3, 1);
  await page.getByLabel("Search tasks").clear();
  await page.getByLabel("Project").selectOption(other);
  await shows(4);
});
