// Usage: node test/web/picture.ts
import { join } from "node:path";
import { test } from "node:test";
import { needsChromium, openBoard } from "./browser.ts";
import { night } from "./night.ts";

test("the manual's picture is written to docs/board.png", needsChromium, async (t) => {
  const options = { viewport: { width: 1200, height: 470 }, deviceScaleFactor: 2 };
  const { page, card } = await openBoard(t, await night(t, { sandbox: true, concurrency: 1 }), options);
  await card("Done", 1).waitFor();
  await page.evaluate("document.fonts.ready");
  await page.screenshot({ path: join(import.meta.dirname, "../../docs/board.png"), animations: "disabled" });
});
