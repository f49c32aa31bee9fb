import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { parseArgs } from "node:util";
import { git } from "../support/scratch.ts";
import { XONECTL } from "../support/xone.ts";
import { ASK, FILES, FIX, ownRepository } from "./sample.ts";
import { ownStage, scriptedStage } from "./stage.ts";

const SCRIPTED = `The model is SCRIPTED: a local server replays fixed answers, the judge's too.
The daemon, git, the tools and the checks are real, and run without a sandbox.
To use an agent from your own config: npm run demo -- --agent NAME`;

const narrate = (text) => console.log(`\n${text.replace(/^/gm, "# ")}`);

async function demo(scope) {
  const { agent, board } = parseArgs({ options: { agent: { type: "string" }, board: { type: "boolean" } } }).values;
  const scripted = agent === undefined;
  const xone = scripted ? await scriptedStage(scope) : ownStage(scope, agent);
  const project = ownRepository(FILES);
  const start = git(project, "rev-parse", "HEAD");
  const xonectl = (...args) => show(args, { cwd: project, env: xone.env, signal: scope.signal });
  narrate(scripted ? SCRIPTED : `Your agent "${agent}" does two small tasks, at your usual cost.`);
  narrate("The project and the queue are temporary, and are removed at the end.");
  await xone.start();

  if (scripted)
    narrate("The connection will drop in mid-turn. Then the model will claim a fix that\nthe check disproves.");
  await xonectl("add", FIX);
  await xonectl("attach", "1");
  narrate("This one cannot be done without you.");
  await xonectl("add", ASK);
  await xonectl("attach", "2");
  narrate("In the morning:");
  await xonectl("ls");
  await xonectl("show", "1");
  await xonectl("timeline", "1");
  await xonectl("show", "2");

  const [fixed, asked] = [await xone.get(1), await xone.get(2)];
  assert.equal(fixed.state, "done", "Task 1 should have ended done.");
  assert.equal(asked.reason?.code, "question", "Task 2 should have parked with a question.");
  const checkout = [git(project, "rev-parse", "HEAD"), git(project, "status", "--short")];
  assert.deepEqual(checkout, [start, ""], "The checkout should not have changed.");
  if (scripted) {
    const turns = fixed.turns.map(({ purpose, outcome }) => `${purpose} ${outcome}`);
    const told = ["brief cut", "continue completed", "repair completed"];
    assert.deepEqual(turns, told, "Task 1 should have been cut, continued and repaired.");
  }
  narrate(`Task 1 is a verified branch, task 2 has a question, and the checkout is as it was.`);
  if (scripted) narrate("The model was scripted: this shows xone at work, not what a model can do.");

  if (!board && !(await wantsBoard(scope.signal))) return narrate("To see it in a browser: npm run demo -- --board");
  narrate("Try the diff, the timeline, and Land. Ctrl-C ends the demo.");
  // With the person's environment, so that it is their own browser that opens.
  const env = { ...process.env, XONE_HOME: xone.home, XONE_SOCKET: "" };
  const args = process.stdout.isTTY ? ["web"] : ["web", "--no-open"];
  await show(args, { cwd: project, env, signal: scope.signal }).catch((error) => {
    if (!scope.signal.aborted) throw error;
  });
}

async function wantsBoard(signal) {
  if (!process.stdin.isTTY || !process.stdout.isTTY) return false;
  const lines = createInterface({ input: process.stdin, signal });
  process.stdout.write("\nOpen the board in your browser? [Y/n] ");
  for await (const answer of lines) {
    lines.close();
    return !/^\s*n/i.test(answer);
  }
  return false;
}

/** Prints a command as a person would type it, and runs it on this terminal. */
async function show(args, { env, ...options }) {
  console.log(`\n$ xonectl ${args.map((arg) => (arg.includes(" ") ? `'${arg}'` : arg)).join(" ")}`);
  const { TERM, NO_COLOR, FORCE_COLOR, COLUMNS } = process.env;
  const all = { ...env, TERM, NO_COLOR, FORCE_COLOR, COLUMNS, XONE_NO_START: "1" };
  const child = spawn(process.execPath, [XONECTL, ...args], { ...options, env: all, stdio: "inherit" });
  const [code] = await once(child, "exit");
  if (code !== 0) throw new Error(`xonectl ${args[0]} failed.`);
}

const endings = [];
const interruption = new AbortController();
for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(name, () => interruption.abort());
try {
  await demo({ after: (end) => endings.push(end), signal: interruption.signal });
} catch (error) {
  if (!interruption.signal.aborted) console.error(`\nThe demo failed: ${error.message}`);
  process.exitCode = interruption.signal.aborted ? 130 : 1;
}
for (const end of endings.reverse()) await end();
