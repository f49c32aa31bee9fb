import { resolve } from "node:path";
import { Command } from "commander";
import { paint } from "../../client/cli/terminal/text.ts";
import { Refusal } from "../../shared/errors.ts";
import { gateFigures, judgeFigures } from "./figures.ts";
import { scoreGate } from "./gate.ts";
import { scoreJudge } from "./judge.ts";
import { readCases } from "./judge-cases.ts";

const program = new Command("npm run scorecard --")
  .description("Measure how often the gate, or a judge, is wrong. See docs/scorecard.md.")
  .option("--only <text...>", "run only the cases that have one of these in their name")
  .option("--verbose", "print every case's reason")
  .option("--judge <name>", "score this agent of your config as a judge")
  .option("--cases <file>", "the labelled patches for --judge, in JSON Lines")
  .exitOverride(({ exitCode }) => process.exit(exitCode && 2))
  .parse();
const { only = [], verbose, judge, cases } = program.opts();
if ((judge === undefined) !== (cases === undefined)) program.error("error: --judge and --cases need each other");
if (judge !== undefined && only.length > 0) program.error("error: --only does not go with --judge");

const show = (text) => console.log(paint(text, false));

function print({ kind, name, outcome, fault, detail }) {
  const line = `${fault ? "✖" : " "} ${kind?.padEnd(10) ?? ""}${outcome.padEnd(19)}${name}${fault ? ` (${fault})` : ""}`;
  show(line);
  if (detail && (fault || verbose)) show(detail.trim().slice(-2000).replace(/^/gm, "      "));
}

try {
  // npm runs a script in the package's folder, wherever it was typed.
  const figures =
    cases !== undefined
      ? judgeFigures(await scoreJudge(judge, readCases(resolve(process.env.INIT_CWD ?? "", cases)), print))
      : gateFigures(await scoreGate(only, print), { whole: only.length === 0 });
  console.log(`\n${figures.map(({ line, missed }) => `${missed ? "✖" : " "} ${line}`).join("\n")}`);
  process.exitCode = figures.some(({ missed }) => missed) ? 1 : 0;
} catch (error) {
  if (!(error instanceof Refusal)) throw error;
  console.error(paint(`${error.message}\n${error.next}`, false));
  process.exitCode = 2;
}
