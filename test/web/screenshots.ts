// Usage: node test/web/screenshots.ts FOLDER [VIEW...]
import { join } from "node:path";
import { test } from "node:test";
import { DESKTOP, needsChromium, openBoard, PHONE } from "./browser.ts";
import { night, VIEWS } from "./night.ts";

const [folder = ".", ...chosen] = process.argv.slice(2);

test(`screenshots are written to ${folder}`, needsChromium, async (t) => {
  const { page, sees } = await openBoard(t, await night(t));
  for (const [width, viewport] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
    await page.setViewportSize(viewport);
    for (const [name, path, text, prepare] of VIEWS.filter(([name]) => chosen.length === 0 || chosen.includes(name))) {
      await page.goto(path);
      await sees(text);
      await prepare?.(page);
      for (const colorScheme of ["light", "dark"]) {
        await page.emulateMedia({ colorScheme });
        await page.screenshot({ path: join(folder, `${name}-${width}-${colorScheme}.png`), animations: "disabled" });
      }
    }
  }
});
