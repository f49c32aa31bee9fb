import { test } from "node:test";
import { parseArgs } from "node:util";
import { noSandbox } from "../support/sandbox.ts";
import { killRepeatedly } from "./kills.ts";

/** Each batch has a state folder of its own, so that checking it stays quick. */
const BATCH = 50;

const { values } = parseArgs({ options: { kills: { type: "string" }, seed: { type: "string", default: "1" } } });
const [kills, seed] = [Number(values.kills ?? BATCH), Number(values.seed)];
if (values.kills === undefined)
  await Promise.all([import("./disk.ts"), import("./memory.ts"), import("./checkpoints.ts"), import("./landing.ts")]);

const skip = process.platform === "linux" ? noSandbox : "orphans are looked for in /proc";
test(`nothing is lost in ${kills} kills`, { skip }, async (t) => {
  const tally = new Map();
  for (let done = 0; done < kills; done += BATCH) {
    const batch = { seed: seed + done / BATCH, kills: Math.min(BATCH, kills - done), tally };
    await t.test(`seed ${batch.seed}`, (t) => killRepeatedly(t, batch));
  }
  for (const [what, times] of [...tally].sort()) t.diagnostic(`${what}: ${times}`);
});
