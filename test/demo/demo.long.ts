import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { stringify } from "smol-toml";
import { cleanEnv, scratch, writeFiles } from "../support/scratch.ts";
import { run, shell } from "../support/xone.ts";

/** Runs the demo for a person whose config has the agent `mine`. `left` is what it did not clean up. */
async function demo(args, mine = shell("false")) {
  const [home, temporary] = [scratch(), scratch()];
  writeFiles(home, { "config.toml": stringify({ sandbox: false, agents: { mine } }) });
  const env = { ...cleanEnv(), XONE_HOME: home, TMPDIR: temporary, TSX_DISABLE_CACHE: "1" };
  const result = await run([process.execPath, join(import.meta.dirname, "main.ts"), ...args], {
    env,
  });
  const left = [...readdirSync(home), ...readdirSync(temporary)].filter((name) => name !== "config.toml");
  return { ...result, left };
}

test("the demo shows a cut, a repair, a done task and a question, says that it is scripted, and cleans up", async () => {
  const { code, stdout, stderr, left } = await demo([]);
  assert.equal(code, 0, stdout + stderr);
  assert.match(stdout, /SCRIPTED.*xonectl attach 1.*cut.*cre-me-bru-le-e.*done.*How many characters.*--board/s);
  assert.deepEqual(left, []);
});

test("with --agent the demo uses the person's own agent, and not their state folder", async () => {
  const mine = shell('if [ "$XONE_TASK" = 1 ]; then echo mine > note.txt; else echo "QUESTION: Is it mine?"; fi');
  const { code, stdout, stderr, left } = await demo(["--agent", "mine"], mine);
  assert.equal(code, 0, stdout + stderr);
  assert.match(stdout, /Is it mine\?/);
  assert.doesNotMatch(stdout, /scripted/i);
  assert.deepEqual(left, []);
});

test("the demo fails if the tasks do not end as told, or if the agent is unknown", async () => {
  const [failing, unknown] = await Promise.all([demo(["--agent", "mine"]), demo(["--agent", "other"])]);
  assert.deepEqual([failing.code, unknown.code], [1, 1]);
  assert.match(failing.stdout, /exited with code 1/);
  assert.match(failing.stderr, /Task 1 should have ended done/);
  assert.match(unknown.stderr, /has no agent "other"\. It has: mine\./);
});
