import assert from "node:assert/strict";
import { chmodSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as fc from "fast-check";
import { readKeys } from "../../../daemon/config/keys.ts";
import { redact, splitStream } from "../../../daemon/runner/redact.ts";
import { say, scriptedModel } from "../../support/model.ts";
import { checks, play, refusal } from "../../support/play.ts";
import { repository, scratch } from "../../support/scratch.ts";
import { shell } from "../../support/xone.ts";

function saved(content, folder = scratch()) {
  writeFileSync(join(folder, "keys.env"), content, { mode: 0o600 });
  return join(folder, "keys.env");
}

test("a keys file as people write it gives the same keys, and a bad one names its line but not its text", () => {
  for (const content of [
    "A=one\nB=t=o\n",
    "\ufeffA=one\r\nB=t=o",
    "# Mine\n\nexport A=\"one\" # note\n  B = 't=o'  \n",
  ]) {
    assert.deepEqual(readKeys(saved(content)), { A: "one", B: "t=o" });
  }
  for (const content of ["A=one\nsk-pasted-alone", "A=one\nB=“curly”", "A=one\nB: yaml", 'A=one\nB="open']) {
    assert.throws(() => readKeys(saved(content)), { message: "keys.env: line 2 is not NAME=value." });
  }
  const open = saved("A=one");
  chmodSync(open, 0o644);
  assert.throws(() => readKeys(open), { next: `chmod 600 ${open}` });
});

test("a key put in the keys file reaches its provider without a restart", async (t) => {
  const model = await scriptedModel(t, say("QUESTION: Which?"));
  const xone = await play(t, { agent: "local", agents: { local: model.agent("anthropic") } });
  await assert.rejects(xone.add(repository()), refusal("no-agent", /SCRIPTED_KEY/));
  saved("SCRIPTED_KEY=dummy-from-file\n", xone.home);
  await xone.finish(repository());
  assert.equal(model.requests[0].headers["x-api-key"], "dummy-from-file");
});

test("a key goes only to the agent that names it, and into no transcript, task or log", async (t) => {
  const leak =
    'printf "key is dummy-"; sleep 0.05; echo "$MINE" | cut -c7-; echo "$MINE" | tee leak >&2; echo "QUESTION: $MINE?"';
  const agents = {
    mine: shell(leak, { pass_env: ["MINE"] }),
    other: shell('echo "mine=$MINE"; echo dummy-secret-value > a'),
  };
  const xone = await play(t, { agents, repairs: 1 });
  saved("MINE=dummy-secret-value\n", xone.home);
  const own = await xone.finish(repository(), "Work", { agent: "mine" });
  const other = await xone.finish(repository({ "xone.toml": checks("cat a; false") }), "Work", { agent: "other" });
  assert.deepEqual([own.turns[0].message, other.turns[0].message], ["key is [secret]\nQUESTION: [secret]?", "mine="]);
  assert.equal(other.evidence.checks[0].output, "[secret]");
  assert.doesNotMatch(
    JSON.stringify([own, other, await xone.events(1), await xone.events(2), xone.log]),
    /dummy-|secret-value/,
  );
});

test("a stream is redacted alike wherever it is cut", async () => {
  const secrets = ["abcabd", "sk-12345"];
  const pieces = fc.array(fc.string({ unit: fc.constantFrom("abc", "abd", "a", "sk-", "12345", " ") }));
  const property = fc.property(pieces, (pieces) => {
    let [all, held] = ["", ""];
    for (const piece of pieces) {
      const split = splitStream(held + piece, secrets);
      [all, held] = [all + split.shown, split.held];
    }
    assert.equal(all + held, redact(pieces.join(""), secrets));
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});
