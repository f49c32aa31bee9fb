import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { findEnvFiles } from "../../daemon/process/sandbox/env-files.ts";
import { runAt, siteIn } from "../support/sandbox.ts";
import { scratch } from "../support/scratch.ts";
import { median, report, timed } from "./measure.ts";

/** No verb runs a command alone, so these are timed around the daemon's own calls. */
export async function confining() {
  const [bare, confined] = [false, true].map((sandbox) => siteIn(scratch(), { sandbox }));
  const unconfined = await median(40, () => runAt(bare, "true"));
  report("sh -c true, confined", await median(40, () => runAt(confined, "true")), ["unconfined", unconfined]);

  const checkout = scratch();
  for (let n = 0; n < 5000; n++) mkdirSync(join(checkout, `${n % 100}`, `${n}`), { recursive: true });
  // A folder's listing is remembered only once the folder has been still for a while.
  await delay(2500);
  report("finding .env files in 5,000 folders, first time", await timed(() => findEnvFiles(checkout, [])));
  report("the same later", await median(9, () => findEnvFiles(checkout, [])));
}
