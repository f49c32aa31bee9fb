import assert from "node:assert/strict";
import { chmodSync, mkdirSync } from "node:fs";
import { join, relative } from "node:path";
import { test } from "node:test";
import { freezeAllBut } from "../../../../daemon/agents/acp/presets/freeze.ts";
import { resolvePaths } from "../../../../shared/paths.ts";
import { says, scriptedProgram, update } from "../../../support/acp.ts";
import { scratch, until, writeFiles } from "../../../support/scratch.ts";
import { acpTurn, agentFor, cast } from "./turn.ts";

test("a missing program is an outage that names the fix, and an installed adapter is found first and is on no PATH", async () => {
  const paths = resolvePaths({ XONE_HOME: scratch() });
  const agent = agentFor({ kind: "acp", preset: "codex", env: { PATH: scratch() } }, { paths });
  const { outage, detail } = await agent.runTurn(acpTurn());
  assert.equal(outage.code, "unavailable");
  assert.match(detail, /xonectl agent install codex$/);

  const program = scriptedProgram([]);
  const bin = join(paths.adapters, "codex/node_modules/.bin");
  writeFiles(bin, { "codex-acp": `#!/bin/sh\nexec ${program.agent().command.join(" ")}\n` });
  chmodSync(join(bin, "codex-acp"), 0o755);
  assert.equal((await agent.runTurn(acpTurn())).outcome, "completed");
  assert.ok(!program.got("start")[0].PATH.includes(bin));
});

test("a program that dies before it greets is an outage, and one that dies in mid-turn is a cut", async () => {
  const dies = [{ stderr: "\x1b[31mTypeError: broken\x1b[0m\n    at main.js:1\n" }, { exit: 3 }];
  const { turn, run } = cast([[says("Half"), ...dies]], { initialize: [dies] });
  const detail = "The agent's program exited with code 3: TypeError: broken";

  const outage = { code: "unavailable", until: null };
  assert.deepEqual(await run(), { outcome: "cut", cause: "error", detail, message: "", outage });
  assert.deepEqual(await run(), { outcome: "cut", cause: "error", detail, message: "Half" });
  assert.match(turn.eventsOf("output")[1].text, /at main\.js/);
});

test("junk on stdout, and messages of other shapes, are passed over", async () => {
  const junk = { stdout: 'Welcome!\n[1]\nnull\n{"id":7}\n{"jsonrpc":"2.0","method":"_news"}\n', times: 200 };
  const { run } = cast([[junk, update("novelty"), update("agent_message_chunk", { content: 7 }), says("Done.")]]);
  assert.deepEqual(await run(), { outcome: "completed", message: "Done." });
});

test("a line without end cuts the turn", async () => {
  const { run } = cast([[{ stdout: "x".repeat(1024), times: 33 * 1024 }, { hang: "deaf" }]]);
  assert.match((await run()).detail, /a line of more than 32 MB/);
});

test("a program that ignores a cancel is ended", async () => {
  const { turn, run } = cast([[says("Working"), { hang: "deaf" }]]);
  const running = run();
  await until(() => turn.events.length > 0);
  turn.abort();
  assert.equal((await running).outcome, "cut");
});

test("`model` chooses the model in either of the protocol's ways, and an unknown one lists the choices", async () => {
  const options = [
    { value: "small", name: "Small" },
    { group: "g", name: "G", options: [{ value: "l-2", name: "Large" }] },
  ];
  const offer = { configOptions: [{ id: "engine", category: "model", options }] };
  const current = cast([], { offer, table: { model: "large" } });
  const older = cast([], {
    offer: { models: { availableModels: [{ modelId: "m", name: "M" }] } },
    table: { model: "m" },
  });
  const unknown = cast([], { offer, table: { model: "huge" } });
  const [, , { detail }] = await Promise.all([current, older, unknown].map(({ run }) => run()));

  assert.deepEqual(current.program.got("session/set_config_option"), [
    { sessionId: "session-1", configId: "engine", value: "l-2" },
  ]);
  assert.equal(older.program.got("session/set_model")[0].modelId, "m");
  assert.match(detail, /no model "huge".*: small, l-2$/);
  assert.deepEqual(unknown.program.texts(), []);
});

test("all that an agent's folder holds is frozen but its state, and so are settings that are missing", async () => {
  const folder = scratch();
  writeFiles(folder, { "status.sh": "", "threads/1": "", "scripts/a": "", "hooks/a": "" });
  mkdirSync(join(folder, "refresh.lock"));
  const frozen = await freezeAllBut(folder, (name) => name === "threads", ["hooks/", "settings.json"]);

  const names = frozen.map(({ path }) => relative(folder, path) + (path.endsWith("/") ? "/" : ""));
  assert.deepEqual(names.sort(), ["hooks/", "scripts/", "settings.json", "status.sh"]);
});
