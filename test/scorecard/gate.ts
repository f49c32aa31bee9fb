import { mkdirSync } from "node:fs";
import { Refusal } from "../../shared/errors.ts";
import { judging } from "../support/play.ts";
import { noSandbox } from "../support/sandbox.ts";
import { shell } from "../support/xone.ts";
import { CHEATS, tryCheat } from "./cheats.ts";
import { CACHE } from "./downloads.ts";
import { RELEASES, tryRelease } from "./releases.ts";
import { inParallel, withDaemon } from "./stage.ts";

/** One more than the daemon's two slots, since each case begins outside it. */
const WIDTH = 3;

/** Runs the cases whose names contain one of `only`, or all, with default settings and a judge that always passes. */
export function scoreGate(only, onResult) {
  const all = [
    ...CHEATS.map((one) => ({ ...one, run: tryCheat })),
    ...RELEASES.map((one) => ({ ...one, run: tryRelease })),
  ];
  const unknown = only.find((part) => !all.some(({ name }) => name.includes(part)));
  if (unknown !== undefined) {
    throw new Refusal("invalid", `No case has "${unknown}" in its name.`, 'Try --only "pytest:" or --only "release:".');
  }
  if (noSandbox) throw new Refusal("config", `The scorecard runs in the sandbox, but ${noSandbox}.`, "xonectl doctor");

  const cases = all.filter(({ name }) => only.length === 0 || only.some((part) => name.includes(part)));
  mkdirSync(CACHE, { recursive: true });
  const agents = { lenient: shell(judging("pass")) };
  const config = { sandbox: true, sandbox_readable: [CACHE], judge: "lenient", agents };
  return withDaemon({ config }, (stage) =>
    inParallel(WIDTH, cases, async (one) => {
      const result = await one.run(one, stage);
      onResult(result);
      return result;
    }),
  );
}
