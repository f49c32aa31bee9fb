import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fails } from "../../../support/acp.ts";
import { scratch, writeFiles } from "../../../support/scratch.ts";
import { cast } from "./turn.ts";

/** A preset's thread after one turn, and the workspace that its next turn gets. */
async function displaced(preset, prompts = []) {
  const [home, cwd] = [scratch(), scratch()];
  const played = cast(prompts, { table: { preset, env: { HOME: home } } });
  await played.run();
  played.turn.site.cwd = cwd;
  return { ...played, home, cwd };
}

test("an agent is told that its workspace has moved, until it has completed a prompt there", async () => {
  const { program, run, cwd } = await displaced("claude", [[], [fails(-32603, "Broken")]]);
  for (let n = 0; n < 3; n++) await run();

  assert.deepEqual(new Set(program.sessions()), new Set(["session-1"]));
  assert.deepEqual(
    program.texts().map((text) => text.includes(cwd)),
    [false, true, true, false],
  );
});

test("Gemini CLI's thread moves, alone, to the folder that it already keeps for the new workspace", async () => {
  const { run, home, cwd } = await displaced("gemini");
  const [ours, other] = ["chats/session-1-session-.jsonl", "chats/session-1-0badcafe.jsonl"];
  const store = join(home, ".gemini/tmp");
  writeFiles(store, {
    [`old/${ours}`]: "",
    [`old/${other}`]: "",
    "a/.project_root": `${cwd}0`,
    "b/.project_root": cwd,
  });
  await run();

  assert.deepEqual(
    [`b/${ours}`, `old/${other}`, `old/${ours}`].map((path) => existsSync(join(store, path))),
    [true, true, false],
  );
});

test("a thread that cannot be moved is handed over", async () => {
  const { program, run } = await displaced("gemini");
  await run();

  assert.deepEqual(program.sessions(), ["session-1", "session-2"]);
});
