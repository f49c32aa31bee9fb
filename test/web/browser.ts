import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { startBridge } from "./bridge.ts";

const executablePath = ["chromium", "chromium-browser", "google-chrome"]
  .flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)))
  .find(existsSync);

export const needsChromium = { skip: !executablePath && "Chromium is not on PATH" };

export const DESKTOP = { width: 1360, height: 820 };
export const PHONE = { width: 375, height: 740 };

/** A real browser that is logged in to the real bridge. */
export async function openBoard(t, xone, { args = [], ...options } = {}) {
  const bridge = await startBridge(t, xone, args);
  return { ...bridge, ...(await browse(t, bridge.url, options)) };
}

/** The test `t` fails if the page throws, breaks its content security policy, or asks another origin for anything. */
export async function browse(t, url, options = {}) {
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  const context = await browser.newContext({ viewport: DESKTOP, baseURL: url.origin, ...options });
  context.setDefaultTimeout(20_000);
  const faults = [];
  context.on("weberror", (fault) => faults.push(fault.error().stack));
  context.on("console", (line) => /Content Security|Trusted/.test(line.text()) && faults.push(line.text()));
  context.on("request", (request) => request.url().startsWith(`${url.origin}/`) || faults.push(request.url()));
  t.after(async () => {
    await browser.close();
    assert.deepEqual(faults, []);
  });

  const page = await context.newPage();
  await page.goto(url.href);
  await page.getByRole("heading").first().waitFor({ state: "attached" });
  const column = (name) => page.getByRole("region", { name, exact: true });
  return {
    browser,
    page,
    column,
    card: (name, id) => column(name).locator(`[data-task="${id}"]`),
    press: (name) => page.getByRole("button", { name, exact: true }).click(),
    async keys(...names) {
      for (const name of names) await page.keyboard.press(name);
    },
    focused: (selector) => page.locator(`${selector}:focus`).waitFor(),
    tab: (name) => page.getByRole("link", { name, exact: true }).click(),
    sees: (text, within = page) => within.getByText(text).filter({ visible: true }).first().waitFor(),
  };
}
