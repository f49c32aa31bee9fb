import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { fails, says, writes } from "../../../support/acp.ts";
import { scratch, until, writeFiles } from "../../../support/scratch.ts";
import { cast } from "./turn.ts";

const OPENING = "Standing instructions.\n\nThe brief.";
const LOGIN = fails(-32000, "Authentication required");
const notices = (turn) => turn.eventsOf("notice").map(({ text }) => text);

test("a thread that is loaded gets only the news, and its history stays out of the transcript", async () => {
  const { program, turn, run } = cast([[says("One.")], [says("Two.")]], {
    capabilities: { loadSession: true },
    "session/load": [[says("One."), ...writes("a.txt")]],
  });
  await run();
  await run();

  assert.deepEqual(program.texts(), [OPENING, "Continue."]);
  assert.deepEqual(program.sessions(), ["session-1", "session-1"]);
  assert.deepEqual(
    turn.events.map(({ text }) => text),
    ["One.", "Two."],
  );
});

test("an outage while resuming keeps the thread", async () => {
  const { program, run } = cast([], { "session/resume": [[LOGIN]] });
  await run();
  assert.equal((await run()).outage.code, "login");
  await run();

  assert.deepEqual(program.sessions(), ["session-1", "session-1"]);
  assert.deepEqual(program.got("session/load"), []);
});

test("a session that never took the brief gets it again", async () => {
  const { program, run } = cast([[says("Please log in"), LOGIN]]);
  await run();
  await run();

  assert.deepEqual(program.texts(), [OPENING, OPENING]);
});

const HANDOVERS = [
  ["cannot resume at all", { capabilities: {} }, /cannot resume/],
  [
    "misses its thread only at the prompt",
    { "session/prompt": [[], [fails(-32603, "thread not found: 1")]] },
    /no longer/,
  ],
  ["is given another workspace", {}, /workspace/, (turn) => Object.assign(turn.site, { cwd: scratch() })],
];
for (const [what, script, notice, between = () => {}] of HANDOVERS) {
  test(`an agent that ${what} gets a handover, and the transcript says so`, async () => {
    const { program, turn, run } = cast([], script);
    await run();
    between(turn);

    assert.equal((await run()).outcome, "completed");
    assert.deepEqual([program.sessions().at(-1), program.texts().at(-1)], ["session-2", OPENING]);
    assert.match(notices(turn).join(), notice);
  });
}

test("a thread that kills the program which reads it is given up", async () => {
  const { program, turn, run } = cast([], { "session/resume": [[{ exit: 1 }]] });
  await run();
  assert.equal((await run()).outcome, "cut");
  await run();

  assert.deepEqual(program.sessions(), ["session-1", "session-2"]);
  assert.equal(notices(turn).length, 1);
});

test("feedback is marked sent before its prompt, and delivered only when that prompt completes", async () => {
  const late = [{ text: "/logout is broken", attachments: [], carries: [2] }];
  const { program, turn, run } = cast([[says("One.")], [{ hang: true }]], {
    turn: {
      request: async () => ({ text: "The brief.", attachments: [], carries: [1] }),
      lateFeedback: async () => late.shift() ?? null,
    },
  });
  const running = run();
  await until(() => program.texts().length === 2);
  assert.deepEqual([turn.sent, turn.stored[0].sessionId], [[1, 2], "session-1"]);
  turn.abort();
  await running;

  assert.deepEqual(
    turn.writes.flatMap(({ delivered }) => delivered),
    [1],
  );
  assert.equal(program.texts()[1], "Message:\n/logout is broken");
  assert.deepEqual(program.got("session/cancel"), [{ sessionId: "session-1" }]);
});

test("an attachment goes as a link, or as an image to an agent that takes them", async () => {
  const folder = scratch();
  writeFiles(folder, { "a b.png": Buffer.from("89504e470d0a1a0a", "hex"), "text.png": "no image" });
  const attachments = ["a b.png", "text.png"].map((name) => ({ name, path: join(folder, name), bytes: 8 }));
  const sent = async (image) => {
    const turn = { request: async () => ({ text: "Look.", attachments, carries: [] }) };
    const { program, run } = cast([], { turn, capabilities: { promptCapabilities: { image } } });
    await run();
    return program
      .got("session/prompt")[0]
      .prompt.slice(1)
      .map(({ mimeType, uri }) => mimeType ?? uri);
  };

  assert.deepEqual(await sent(true), ["image/png", `file://${folder}/text.png`]);
  assert.deepEqual(await sent(false), [`file://${folder}/a%20b.png`, `file://${folder}/text.png`]);
});
