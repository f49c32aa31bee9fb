import assert from "node:assert/strict";
import { test } from "node:test";
import { call, httpError, say, scriptedModel } from "../support/model.ts";
import { play, script } from "../support/play.ts";
import { repository } from "../support/scratch.ts";
import { startXone } from "../support/xone.ts";
import { startBridge } from "./bridge.ts";
import { needsChromium, openBoard } from "./browser.ts";

test("across a restart the page says so, misses nothing and keeps a half-written message", needsChromium, async (t) => {
  const xone = await play(t);
  const project = repository();
  await xone.add(project, script("touch new; echo Said in turn $XONE_TURN", xone.cue.hold("work")));
  const { page, card, press, sees } = await openBoard(t, xone);
  await card("Running", 1).click();
  await sees("Said in turn 1");
  const message = page.getByLabel("Message to the agent");
  await message.fill("Half a thou");

  await xone.kill();
  await sees("The daemon went away.");
  await press("Send");
  await sees("nothing was sent");
  xone.cue.release("work");
  await xone.start();
  await xone.finish(project, script("touch other"));

  await sees("Done", page.locator(".task-head"));
  await sees("Turn 2 completed");
  assert.equal(await page.getByText("The daemon went away.").count(), 0);
  assert.deepEqual(await page.locator("pre.stdout").allTextContents(), ["Said in turn 1\n", "Said in turn 2\n"]);
  assert.equal(await message.inputValue(), "Half a thou");
  await page.reload();
  assert.equal(await message.inputValue(), "Half a thou");
  await page.keyboard.press("b");
  await card("Done", 2).waitFor();
});

test("an address lets one browser in, with all its tabs, until xonectl web ends", needsChromium, async (t) => {
  const xone = await play(t);
  const { page, browser, url, cli, sees } = await openBoard(t, xone);
  assert.deepEqual([page.url(), await page.context().cookies()], [`${url.origin}/`, []]);

  const [tab, stranger] = [await page.context().newPage(), await browser.newPage()];
  await Promise.all([tab.goto(url.href), stranger.goto(url.href)]);
  await sees("No tasks yet", tab);
  await sees("This address has been used", stranger);

  cli.child.kill("SIGINT");
  await sees(`xonectl web --port ${url.port}`);
  const next = await startBridge(t, xone, ["--port", url.port]);
  await sees("xonectl web was started again.");
  await tab.goto(next.url.href);
  await xone.add(repository(), "Seen by the old tab");
  await sees("Seen by the old tab");
});

test("text from a brief, an agent, a file's name or a diff stays text", needsChromium, async (t) => {
  const markup = '<img src="x" id="made"><b id="made">bold<b>';
  const prose = `${markup}\n\n![shot](/pixel.png) [script](javascript:void(0)) [own](/tasks/9) **strong** a\u202eb`;
  const model = await scriptedModel(t, [call("write", { path: markup, content: `${markup}\n` }), say(prose)]);
  const xone = await startXone(t, { agents: { m: model.agent() } });
  await xone.finish(repository(), `${markup}\n\n${prose}`);
  const { page, sees } = await openBoard(t, xone);

  for (const [path, proof] of [
    ["/", markup],
    ["/morning", "Ready to land"],
    ["/tasks/1/diff", "+1"],
    ["/tasks/1/timeline", "+1"],
    ["/tasks/1/transcript", "a<U+202E>b"],
    ["/tasks/1/evidence", "a<U+202E>b"],
  ]) {
    await page.goto(path);
    await Promise.all([sees(proof), sees(markup)]);
    assert.equal(await page.locator("#made, main img, .prose a").count(), 0, path);
  }
  assert.equal(await page.locator(".prose strong").first().textContent(), "strong");
});

test("a hold shows once, however many tasks it holds", needsChromium, async (t) => {
  const model = await scriptedModel(t, httpError(401, "Invalid API key"));
  const xone = await startXone(t, { agents: { m: model.agent() } });
  const project = repository();
  for (const brief of ["One", "Two", "Three"]) await xone.add(project, brief);
  const { waiting } = await xone.when(3, ({ waiting }) => waiting?.code === "login");
  const { page, card, sees } = await openBoard(t, xone);
  await sees("Login: 3 tasks held");
  await sees("Login", card("Queued", 3));
  assert.equal(await page.getByText(waiting.message.slice(0, 30)).count(), 1);
});

test("a read-only board shows the work and no control", needsChromium, async (t) => {
  const xone = await play(t);
  await xone.finish(repository(), script("echo text > new", "echo 'QUESTION: Is it right?'"));
  await xone.finish(repository(), script("echo text > new"));
  await xone.call("queue.pause");
  const { page, sees } = await openBoard(t, xone, { args: ["--read-only"] });
  const controls = /New task|Pause|Resume|Discard|Edit|Retry|Accept|Send|Comment|Rewind|Land|Mark|Answer/;
  for (const [path, text] of [
    ["/", "Is it right?"],
    ["/morning", "Ready to land"],
    ["/tasks/1/diff", "+1"],
    ["/tasks/2/timeline", "+1"],
  ]) {
    await page.goto(path);
    await sees(text);
    for (const key of ["n", "h"]) await page.keyboard.press(key);
    assert.equal(await page.getByRole("button", { name: controls }).or(page.locator("textarea")).count(), 0, path);
  }
});

test(
  "what another program left in the browser's store for this port is neither read nor lost",
  needsChromium,
  async (t) => {
    const { page, sees } = await openBoard(t, await play(t));
    await page.evaluate(() => Object.assign(localStorage, { theme: "dark", token: "theirs" }));
    await page.reload();
    await sees("No tasks yet");
    assert.deepEqual(await page.evaluate(() => [localStorage.theme, localStorage.token]), ["dark", "theirs"]);
  },
);
