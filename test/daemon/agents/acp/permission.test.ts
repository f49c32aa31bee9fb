import assert from "node:assert/strict";
import { test } from "node:test";
import { objectionTo } from "../../../../daemon/agents/acp/permission.ts";
import { asks, ends, says, update } from "../../../support/acp.ts";
import { cast } from "./turn.ts";

const site = { root: "/w/agent-1", cwd: "/w/agent-1/app", readable: ["/attached"], confined: false };
const answers = (program) => program.got("answer").map(({ outcome }) => outcome.optionId ?? outcome.outcome);

test("a worker may act in its workspace, and a judge may only read", () => {
  const CASES = [
    ["edit", "../README.md", "worker"],
    ["edit", "..dots", "worker"],
    ["edit", "../../agent-2/a", ""],
    ["delete", "/w/agent-10/a", ""],
    ["edit", "/attached/a", ""],
    ["execute", "/w/agent-1", "worker"],
    ["fetch", null, "worker"],
    [undefined, null, "worker"],
    ["search", null, "worker judge"],
    ["read", "/attached/a", "worker judge"],
    ["read", "/usr/include/stdio.h", "worker"],
  ];
  for (const [kind, path, expected] of CASES) {
    const call = { kind, locations: path ? [{ path }] : [] };
    const allowed = ["worker", "judge"].filter((role) => objectionTo(call, { role, site }) === null);
    assert.equal(allowed.join(" "), expected, `${kind} ${path}`);
  }
});

test("no answer is for always, and a request is judged by all that is known of its call", async () => {
  const { program, turn, run } = cast([
    [
      asks({ kind: "execute" }),
      asks({ kind: "execute" }, ["allow_always", "reject_always"]),
      update("tool_call", { toolCallId: "1", title: "Write", kind: "edit", locations: [{ path: "/elsewhere" }] }),
      asks({ toolCallId: "1" }),
    ],
  ]);
  await run();

  assert.deepEqual(answers(program), ["allow_once", "cancelled", "reject_once"]);
  assert.match(turn.eventsOf("notice").at(-1).text, /outside the workspace/);
});

test("a judge is put in a read-only mode, and is told to go on if a refusal ends its prompt", async () => {
  const availableModes = ["code", "plan", "read-only"].map((id) => ({ id, name: id }));
  const { program, run } = cast([[asks({ kind: "edit" }), ends("cancelled")], [says("Verdict.")]], {
    turn: { role: "judge" },
    offer: { modes: { currentModeId: "code", availableModes } },
  });

  assert.deepEqual(await run(), { outcome: "completed", message: "Verdict." });
  assert.deepEqual(answers(program), ["reject_once"]);
  assert.equal(program.got("session/set_mode")[0].modeId, "read-only");
  assert.match(program.texts()[1], /a judge may only read/);
});
