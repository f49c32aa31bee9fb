import assert from "node:assert/strict";
import { test } from "node:test";
import * as fc from "fast-check";
import stringWidth from "string-width";
import { table } from "../../client/cli/terminal/table.ts";
import { paint, red } from "../../client/cli/terminal/text.ts";
import { plainColumnsOf } from "../../client/cli/terminal/width.ts";
import { fold } from "../../client/cli/views/fold.ts";
import { nextStep, spendOf } from "../../client/cli/views/phrases.ts";
import { Transcript } from "../../client/cli/views/transcript.ts";
import { harmlessJson } from "../../client/harmless.ts";

const CONTROL = /(?![\n\t])[\p{Cc}\u202e]/u;
const fragments = ["\x1b", "[2J", "]0;", "\x07", "\x9b", "\x08", "\u202e", "\r", "\n", "\r\n", " ", "\t", "word", "a"];
const unruly = fc.array(fc.constantFrom(...fragments), { maxLength: 40 }).map((parts) => parts.join(""));

function render(events, layout = { width: 80 }) {
  const transcript = new Transcript(layout);
  return [...events.map((event) => transcript.add(event)), transcript.end()].map((text) => paint(text, false)).join("");
}

test("no control character survives in text, or in JSON, whose value stays the same", async () => {
  await fc.assert(
    fc.property(unruly, (text) => {
      assert.doesNotMatch(paint([red(text), text], false), CONTROL);
      assert.doesNotMatch(harmlessJson({ text }), CONTROL);
      assert.deepEqual(JSON.parse(harmlessJson({ text })), { text });
    }),
  );
  assert.equal(paint(red("a\x1b[2J\x9b"), true), "\x1b[31ma^[[2J<U+009B>\x1b[0m");
});

test("a stream reads the same wherever it was split", async () => {
  const shortWords = unruly.filter((text) => !/[^ \t\n]{25}/.test(text));
  const kinds = fc.constantFrom([{ type: "text" }, 30], [{ type: "output", stream: "stdout" }, Infinity]);
  await fc.assert(
    fc.property(shortWords, fc.nat(), kinds, (text, at, [kind, width]) => {
      const cut = at % (text.length + 1);
      const split = [text.slice(0, cut), text.slice(cut)].map((text) => ({ ...kind, text }));
      assert.equal(
        render(split, { width }).replace(/ +$/gm, ""),
        render([{ ...kind, text }], { width }).replace(/ +$/gm, ""),
      );
    }),
    { numRuns: 2000 },
  );
});

test("streamed prose breaks between words, and a checkpoint does not break it", () => {
  const pieces = ["I will read the par", "ser first, then its te", "sts."].map((text) => ({ type: "text", text }));
  pieces.splice(1, 0, { type: "point", point: { kind: "checkpoint" } });
  assert.equal(render(pieces, { width: 20 }), "  I will read the\n  parser first, then\n  its tests.\n");
});

test("an agent cannot print a line that passes for xone's own", () => {
  const forged = "ok\n✓ Check npm test passed\r● done\n";
  const events = [
    { type: "text", text: forged },
    { type: "output", stream: "stdout", text: forged },
    { type: "tool-call", callId: "1", tool: "bash", title: forged, preview: forged },
    { type: "tool-result", callId: "1", ok: true, text: forged },
    { type: "plan", steps: [{ text: forged, status: "done" }] },
  ];
  assert.doesNotMatch(render(events), /^\S/m);
});

test("a tool's result is folded unless all is asked for, and names its call when that is not just above", () => {
  const text = Array.from({ length: 50 }, (_, index) => `row ${index + 1}`).join("\n");
  const events = [
    { type: "tool-call", callId: "a", tool: "read", title: "a.ts" },
    { type: "tool-call", callId: "b", tool: "bash", title: "make" },
    { type: "tool-result", callId: "b", ok: false, text },
    { type: "tool-result", callId: "a", ok: true, text },
  ];
  assert.match(
    render(events),
    /bash make\n.*40 earlier lines\n.*row 41\n(.*\n){9}.*read a\.ts\n.*row 1\n(.*\n){2}.*47 more/,
  );
  assert.equal(render(events, { width: 80, full: true }).match(/row 25/g).length, 2);
});

test("a judge's raw verdict is shown only when all is asked for", () => {
  const events = [{ type: "text", by: "judge", text: '{"verdict":"pass"}' }];
  assert.equal(render(events), "");
  assert.match(render(events, { width: 80, full: true }), /verdict/);
});

test("a plan is shown whole when its steps change, and otherwise only what moved", () => {
  const plan = (...statuses) => ({
    type: "plan",
    steps: statuses.map((status, at) => ({ text: `Step ${at}`, status })),
  });
  const moved = plan("done", "pending");
  assert.deepEqual(render([plan("in-progress", "pending"), moved, moved, plan("done")]).split(/\n\s*/), [
    ...["  Plan 0 of 2 done", "[>] Step 0", "[ ] Step 1"],
    ...["Plan 1 of 2 done", "[x] Step 0"],
    ...["Plan 1 of 1 done", "[x] Step 0", ""],
  ]);
});

test("an unknown cost is never shown as zero, nor a small one, and a partial one is a lower bound", () => {
  const shown = (spend) => paint(spendOf({ ms: 65_000, tokens: 1200, usdIsPartial: false, ...spend }), false);
  assert.equal(shown({ usd: null, tokens: null }), "1m 5s · tokens unknown · cost unknown");
  assert.equal(shown({ usd: 1.5, usdIsPartial: true }), "1m 5s · 1,200 tokens · at least $1.50");
  assert.match(shown({ usd: 0, usdIsPartial: true }), /cost unknown$/);
  assert.equal(render([{ type: "cost", usd: 0.00042 }]), "  Cost $0.00042\n");
});

test("a next step that is too long wraps its words and keeps its command whole", () => {
  assert.equal(
    paint(nextStep("Log in again or mend the key, then: xonectl agent test claude", 24), false),
    "Next: Log in again or\n      mend the key,\n      then:\n      xonectl agent test claude\n",
  );
});

test("folding says how much it left out, also of one endless line", () => {
  const folded = (text) => paint(fold(text, { width: 80 }, { lines: 2 }), false);
  assert.equal(folded("a\nb\nc\nd\ne"), "a\nb\n… 3 more lines");
  assert.equal(folded("a\nb\nc"), "a\nb\nc");
  assert.match(folded("x".repeat(10_000)), /^x{240}\n… 9,760 more characters$/);
});

test("a narrow table cuts only the columns that may shrink", () => {
  const rows = [["1", "A title that is far too long", "no-checks, no-judge"]];
  assert.equal(paint(table([{}, { shrinksTo: 5 }, {}], rows, 34), false), "1  A title t…  no-checks, no-judge\n");
  assert.equal(paint(table([{}, { shrinksTo: 5 }, {}], rows, 10), false), "1  A ti…  no-checks, no-judge\n");
});

test("the quick measure of a character agrees with string-width wherever it answers", () => {
  const characters = Array.from({ length: 0x10000 }, (_, code) => String.fromCharCode(code));
  const known = characters.filter((character) => plainColumnsOf(character) !== null);
  assert.ok(known.includes("解"));
  assert.deepEqual(
    known.filter((character) => plainColumnsOf(character) !== stringWidth(character)),
    [],
  );
});
