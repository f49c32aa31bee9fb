import assert from "node:assert/strict";
import { chmodSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as fc from "fast-check";
import { extentOf } from "../../client/report.ts";
import { byState } from "../../client/web/page/board/columns.ts";
import { filesOf } from "../../client/web/page/diff/patch.ts";
import { BLANK, editsOf } from "../../client/web/page/forms/choices.ts";
import { axisOf } from "../../client/web/page/morning/axis.ts";
import { offersFor } from "../../client/web/page/task/offers.ts";
import { Rows } from "../../client/web/page/task/rows.ts";
import { requireState } from "../../daemon/queue/transitions.ts";
import { State } from "../../shared/task.ts";
import { commit, git, repository } from "../support/scratch.ts";

function rowsOf(events) {
  const rows = new Rows();
  for (const [at, event] of events.entries()) rows.add({ seq: at + 1, ...event });
  return rows.all;
}

test("however a stream is cut into pieces, its rows hold all of it, and none grows without end", async () => {
  const piece = fc.tuple(fc.constantFrom("a", "line\n", "\n"), fc.nat(3000)).map(([text, n]) => text.repeat(n));
  const holds = fc.property(fc.array(piece, { maxLength: 8 }), (pieces) => {
    const rows = rowsOf(pieces.map((text) => ({ type: "output", stream: "stdout", text })));
    assert.equal(rows.map(({ text }) => text).join(""), pieces.join(""));
    assert.ok(rows.every(({ text }) => text.length <= 2000));
  });
  await fc.assert(holds, { seed: 8, numRuns: 50 });
});

test("a tool's result joins its call, also out of order or with the call unread", () => {
  const call = (callId) => ({ type: "tool-call", callId, tool: "read", title: callId });
  const result = (callId) => ({ type: "tool-result", callId, ok: true, text: callId });
  const rows = rowsOf([call("a"), call("b"), result("b"), result("early"), result("a")]);
  assert.deepEqual(
    rows.map(({ title, result }) => [title, result.text]),
    [
      ["a", "a"],
      ["b", "b"],
      ["", "early"],
    ],
  );
});

test("each file of a real patch gets its own lines and numbers, whatever its name", () => {
  const odd = ['sp ace "q".txt', "é\tb/\n.txt", "b/b/x"];
  const ten = Array.from({ length: 10 }, (_, n) => `${n + 1}\n`).join("");
  const before = { gone: "-- a/x\n", moved: "stays\n".repeat(9), mode: "m\n", link: "file\n", ten };
  const project = repository({ ...before, ...Object.fromEntries(odd.map((path) => [path, "old\r\n"])) });
  const at = (path) => join(project, path);
  for (const path of ["gone", "link"]) rmSync(at(path));
  symlinkSync("ten", at("link"));
  renameSync(at("moved"), at("new name"));
  chmodSync(at("mode"), 0o755);
  const after = { added: "++ b/x\n", binary: "\0", empty: "", ten: ten.replace("9", "nine") };
  commit(project, { ...after, ...Object.fromEntries(odd.map((path) => [path, "new\r\n"])) });

  const expected = {
    ...Object.fromEntries(odd.map((path) => [path, "1  old| 1 new"])),
    ...{ gone: "1  -- a/x", added: " 1 ++ b/x", link: "1  file| 1 ten", ten: "9  9| 9 nine" },
    ...{ "new name": "", mode: "", binary: "", empty: "" },
  };
  const patch = btoa(`${git(project, "diff-tree", "-r", "-p", "--find-renames", "HEAD~", "HEAD")}\n`);
  const changed = ({ hunks }) => hunks.flat().filter(({ kind }) => kind !== "same");
  const files = filesOf({ files: Object.keys(expected).map((path) => ({ path })), patch, encoding: "base64" });
  const spell = (line) => [line.old, line.new, line.text].join(" ");
  assert.deepEqual(Object.fromEntries(files.map((file) => [file.path, changed(file).map(spell).join("|")])), expected);
});

test("the page offers no command that the task's state forbids", () => {
  for (const state of State.options) {
    const offers = offersFor({ state, head: "abc", landed: null });
    assert.ok(offers.length > 0);
    for (const offer of offers) requireState(offer, { id: 1, state });
  }
});

test("a search needs every word, in any case, and #1 is not #12", () => {
  const task = (id, title, project) => ({ id, title, project, state: "queued", caveats: [] });
  const all = [task(12, "Fix the Parser", "/a"), task(1, "Fix the page", "/b")];
  const found = (search, project = "") => byState(all, { search, project }).queued.map(({ id }) => id);
  assert.deepEqual([found(" "), found("parser FIX"), found("#1"), found("fix", "/b")], [[12, 1], [12], [1], [1]]);
});

test("a form sends only what was changed", () => {
  const before = { ...BLANK, title: "Old", agent: "a", judge: "b", check: "make" };
  const sent = (change) => JSON.parse(JSON.stringify(editsOf({ ...before, ...change }, before)));
  assert.deepEqual(sent({}), {});
  assert.deepEqual(sent({ check: " a \r\n\nb", after: "3" }), { check: ["a", "b"], after: 3 });
  assert.deepEqual(sent({ check: "other", noCheck: true }), { noCheck: true });
  assert.deepEqual(sent({ check: " \n", judge: "" }), { check: null, judge: null });
  assert.deepEqual(sent({ check: "", noCheck: true }), { noCheck: true });
});

test("the chart spans the night's work, not the day that a task then spent parked, and ticks on local hours", () => {
  const at = (day, hour, minute = 0) => new Date(2027, 0, day, hour, minute).toISOString();
  const spans = [
    { state: "running", from: at(4, 22, 40), to: at(5, 6) },
    { state: "parked", from: at(5, 6), to: at(5, 20) },
  ];
  const { ticks, place } = axisOf(extentOf({ chart: { lanes: [{ spans }] } }));
  assert.deepEqual(
    ticks.map(({ label }) => label),
    ["00:00", "02:00", "04:00"],
  );
  assert.deepEqual([place(at(4, 22, 40)), place(at(5, 6)) > 0.9, place(at(5, 20))], [0, true, 1]);
});
