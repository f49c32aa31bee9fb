import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { DESKTOP, needsChromium, openBoard, PHONE } from "./browser.ts";
import { night, VIEWS } from "./night.ts";

async function faultsOf(page) {
  const { violations, passes } = await page.evaluate("axe.run()");
  assert.ok(passes.length > 10);
  return violations.map(({ id, impact, nodes }) => `${impact} ${id}: ${nodes.map(({ target }) => target).join("; ")}`);
}

/** What sticks out past the side of the screen. */
const overflowOf = (page) =>
  page.evaluate(() =>
    [...document.body.querySelectorAll("*")]
      .filter((element) => element.getBoundingClientRect().right > innerWidth + 1)
      .map((element) => `${element.tagName}.${element.className}`),
  );

test("every view", needsChromium, async (t) => {
  const { page, sees } = await openBoard(t, await night(t));
  await page.addInitScript(axe.source);
  for (const [name, path, text, prepare] of VIEWS) {
    await t.test(`axe finds no fault in the ${name} view, light or dark, and it fits a phone`, async () => {
      for (const viewport of [DESKTOP, PHONE]) {
        await page.setViewportSize(viewport);
        await page.goto(path);
        await sees(text);
        await prepare?.(page);
        for (const colorScheme of ["light", "dark"]) {
          await page.emulateMedia({ colorScheme });
          assert.deepEqual(await faultsOf(page), [], `${colorScheme}, ${viewport.width} wide`);
        }
        assert.deepEqual(await overflowOf(page), []);
      }
    });
  }
});
