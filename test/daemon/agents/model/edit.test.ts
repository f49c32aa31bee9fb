import assert from "node:assert/strict";
import { chmodSync, closeSync, lstatSync, openSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as fc from "fast-check";
import { splice } from "../../../../daemon/agents/model/tools/splice.ts";
import { git } from "../../../support/scratch.ts";
import { turnIn, use } from "./turn.ts";

const edited = (...args) => splice(...args).text;

test("an exact match wins over a folded one, and the replacement is taken literally", () => {
  assert.equal(edited('say(“a”)\nsay("a")\n', 'say("a")', "$&$1"), "say(“a”)\n$&$1\n");
});

test("trailing spaces, quotes and dashes are folded, and context keeps the file's spelling", () => {
  assert.equal(
    edited("a  \nit’s – so \nold\t\nz", "it's - so\nold\nz", "it's - so\nnew\nz"),
    "a  \nit’s – so \nnew\nz",
  );
});

test("an edit that is missing, ambiguous, empty or no change is refused, with what to do", () => {
  assert.throws(() => splice("a\n", "b", "c"), /does not occur/);
  assert.throws(() => splice("x\n\tif a:\n\t\tb\n", "  if a:\n    b", "c"), /resembles line 2.*indentation/);
  assert.throws(() => splice("a\nb\na\n", "a", "c"), /more than once, first at lines 1 and 3/);
  assert.throws(() => splice("aaa", "aa", "c"), /more than once/);
  assert.throws(() => splice("‘a’ ‛a’", "'a'", "c"), /more than once/);
  assert.throws(() => splice("a", "", "c"), /is empty/);
  assert.throws(() => splice("a", "a", "a"), /changes nothing/);
  assert.throws(() => splice("foobar", "foo ", "c"), /does not occur/);
});

test("any edit written with LF gives a CRLF file the result that it gives an LF file", async () => {
  const piece = fc.string({ unit: fc.constantFrom("a", "b", "\n"), maxLength: 8 });
  const crlf = (text) => text.replaceAll("\n", "\r\n");
  await fc.assert(
    fc.property(piece, piece, piece, piece, piece, (before, left, right, replacement, after) => {
      const old = `${left}X${right}`;
      const [text, expected] = [`\n${before}${old}${after}`, `\n${before}${replacement}${after}`];
      assert.equal(edited(text, old, replacement), expected);
      assert.equal(edited(crlf(text), old, replacement), crlf(expected));
    }),
    { numRuns: 2000 },
  );
});

test("a BOM, mixed line ends and the file's mode survive an edit", async () => {
  const turn = turnIn({ "run.sh": "\ufeffone\r\ntwo\r\nthree\nfour\n" });
  const file = join(turn.root, "run.sh");
  chmodSync(file, 0o750);

  const { text } = await use(turn, "edit", { path: "run.sh", old: "one\ntwo", new: "one\n2\n2.5" });
  assert.equal(text, "Edited run.sh at line 2.");
  assert.equal(readFileSync(file, "utf8"), "\ufeffone\r\n2\r\n2.5\r\nthree\nfour\n");
  assert.equal(statSync(file).mode & 0o777, 0o750);
  assert.equal(turn.eventsOf("tool-call")[0].preview, "-two\n+2\n+2.5");
});

test("a file that is not UTF-8 is not edited", async () => {
  const turn = turnIn({ latin: Buffer.from("caf\xe9 old", "latin1") });
  assert.match((await use(turn, "edit", { path: "latin", old: "old", new: "new" })).text, /not UTF-8/);
  assert.equal(git(turn.root, "status", "--short"), "");
});

test("a write replaces a file in one step, keeps its mode and its links, and leaves nothing behind", async () => {
  const turn = turnIn({ "run.sh": "old" });
  const file = join(turn.root, "run.sh");
  chmodSync(file, 0o755);
  symlinkSync("run.sh", join(turn.root, "link"));
  const reader = openSync(file);

  await use(turn, "write", { path: "link", content: "new" });
  assert.deepEqual([readFileSync(reader, "utf8"), readFileSync(file, "utf8")], ["old", "new"]);
  closeSync(reader);
  assert.equal(statSync(file).mode & 0o777, 0o755);
  assert.ok(lstatSync(join(turn.root, "link")).isSymbolicLink());
  assert.equal(git(turn.root, "status", "--short"), " M run.sh\n?? link");
});
