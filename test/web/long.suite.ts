import assert from "node:assert/strict";
import { test } from "node:test";
import { play, script } from "../support/play.ts";
import { repository, until } from "../support/scratch.ts";
import { needsChromium, openBoard } from "./browser.ts";

/** The first and the last row of the pane that are on the screen, by their first and last line. */
const onScreen = (page, rows) =>
  page.locator("#pane").evaluate((pane, rows) => {
    const { top, bottom } = pane.getBoundingClientRect();
    const shown = [...pane.querySelectorAll(rows)].filter((row) => {
      const box = row.getBoundingClientRect();
      return box.bottom > top && box.top < bottom && row.checkVisibility({ visibilityProperty: true });
    });
    const lines = shown.flatMap((row) => row.textContent.trim().split("\n"));
    const endsInView = shown.at(-1)?.getBoundingClientRect().bottom <= bottom + 1;
    return { first: lines[0], last: lines.at(-1), endsInView, drawn: pane.querySelectorAll(rows).length };
  }, rows);

test(
  "a long transcript follows its end until the person scrolls back, and then stays put",
  needsChromium,
  async (t) => {
    const xone = await play(t);
    const { hold, release, reached } = xone.cue;
    const more = (name) => `${hold(name)}; seq -f '${name} %g' 500`;
    await xone.add(repository(), script("seq 300000", more("second"), more("third"), hold("end")));
    await reached("second");
    const { page, card, press } = await openBoard(t, xone);
    const now = () => onScreen(page, "pre");
    const endsWith = (line) =>
      until(async () => (({ last, endsInView }) => last === line && endsInView)(await now()), line, 20_000);

    await card("Running", 1).click();
    await page.locator("#pane").waitFor();
    await endsWith("300000");
    release("second");
    await endsWith("second 500");

    await page.locator("#pane").hover();
    await page.mouse.wheel(0, -30_000);
    await page.getByRole("button", { name: "Latest" }).waitFor();
    const { first } = await until(async () => (({ first }) => /^\d+$/.test(first) && { first })(await now()));
    release("third");
    await reached("end");
    await page.getByRole("button", { name: /^Show .* earlier event/ }).click();
    await page.locator(".earlier").waitFor({ state: "detached" });
    // The rows are cut at other lines once the start is there.
    await until(async () => Math.abs((await now()).first - first) < 1000, `to stay near line ${first}`, 5000);
    assert.ok((await now()).drawn < 10);

    await press("Latest");
    await endsWith("third 500");
  },
);

test(
  "a long diff is stepped through and commented on by keyboard, and a huge file starts folded",
  needsChromium,
  async (t) => {
    const xone = await play(t);
    await xone.finish(repository(), script("seq 900 > a.txt", "seq -f 'b%g' 900 > b.txt", "seq 5000 > c.lock"));
    const { page, sees, focused } = await openBoard(t, xone);
    await page.goto("/tasks/1/diff");
    await sees("3 files");

    for (const [key, id] of [
      ["]", "row-901"],
      ["j", "row-902"],
      ["j", "row-903"],
      ["Enter", "comment-903"],
    ]) {
      await page.keyboard.press(key);
      await focused(`#${id}`);
    }
    await page.keyboard.type("Just look");
    await page.keyboard.press("Escape");
    await focused("#row-903");
    assert.ok((await onScreen(page, ".line")).drawn < 200);
    await page.keyboard.press("]");
    await page.locator("[aria-expanded=false]:focus", { hasText: "c.lock" }).waitFor();
    await page.locator(".files [aria-current=true]", { hasText: "c.lock" }).waitFor();

    await page.keyboard.press("f");
    await page.keyboard.press("Control+Enter");
    const { text } = await until(async () => (await xone.events(1)).find(({ type }) => type === "feedback"));
    assert.match(text, /^b\.txt:2.*\n> b2\n\nJust look$/);
  },
);
