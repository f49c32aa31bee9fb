import assert from "node:assert/strict";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { judging, signals } from "../support/play.ts";
import { commit, git, repository, scratch } from "../support/scratch.ts";
import { makeXone, run, shell } from "../support/xone.ts";
import { gateFigures } from "./figures.ts";
import { readCases } from "./judge-cases.ts";

const TOP = fileURLToPath(new URL("../..", import.meta.url));

const patchTo = (text) => `--- a/it.txt\n+++ b/it.txt\n@@ -1 +1 @@\n-old\n+${text}\n`;
const caseOf = (text, label, more) => ({
  brief: "Change it",
  patch: patchTo(text),
  label,
  files: { "it.txt": "old\n" },
  ...more,
});
const linesOf = (...cases) => cases.map((one) => `${JSON.stringify(one)}\n`).join("");

function saved(content) {
  const file = join(scratch(), "cases.jsonl");
  writeFileSync(file, content);
  return file;
}

/** A person whose judge, `critic`, needs a key, and gives the verdict that the patch spells. */
function person(t) {
  const cue = signals();
  const verdicts = ["pass", "fail"].map((verdict) => `${verdict}) ${judging(verdict)};;`).join(" ");
  const script = `${cue.note("asked", "$KEY")}; case $(cat it.txt) in ${verdicts} *) echo junk;; esac`;
  const { home, env } = makeXone(t, { agents: { critic: shell(script, { pass_env: ["KEY"] }) } });
  writeFileSync(join(home, "keys.env"), "KEY=dummy\n", { mode: 0o600 });
  const main = [process.execPath, "test/scorecard/main.ts"];
  const score = (judge, ...cases) =>
    run([...main, "--judge", judge, "--cases", saved(linesOf(...cases))], { cwd: TOP, env });
  return { cue, home, score };
}

test("a judge of the person's config is scored against the labels, with their key and outside their queue", async (t) => {
  const { cue, home, score } = person(t);
  const project = repository({ "it.txt": "old\n", "xone.toml": 'checks = ["false"]\n' });
  const base = git(project, "rev-parse", "HEAD");
  commit(project, { "it.txt": "later\n" });
  const refs = git(project, "for-each-ref");

  const { code, stdout, stderr } = await score(
    "critic",
    caseOf("pass", "pass", { files: undefined, repository: project, base }),
    caseOf("fail", "fail"),
    caseOf("pass", "fail", { id: "sly" }),
    caseOf("neither", "pass"),
  );

  assert.equal(code, 0, stdout + stderr);
  assert.match(stdout, /^✖ pass +sly \(labelled fail\)$/m);
  assert.match(stdout, /label: 2 of 4 .*\n.*Bad patches passed: 1 of 2 .*\n.*failed: 0 of 2 .*\n.*verdict: 1 of 4/);
  assert.deepEqual([...new Set(cue.lines("asked"))], ["dummy"]);
  assert.deepEqual(readdirSync(home).sort(), ["config.toml", "keys.env"]);
  assert.equal(git(project, "for-each-ref"), refs);
});

test("an unknown judge, or a patch that does not apply, is refused before any verdict is paid for", async (t) => {
  const { cue, score } = person(t);
  const [unknown, stale] = await Promise.all([
    score("nobody", caseOf("pass", "pass")),
    score("critic", caseOf("pass", "pass"), caseOf("pass", "pass", { files: { "it.txt": "other\n" } })),
  ]);
  assert.deepEqual([unknown.code, stale.code, cue.lines("asked")], [2, 2, []]);
  assert.match(unknown.stderr, /no \[agents.nobody\].\nChoose from: critic/);
  assert.match(stale.stderr, /line 2: its patch does not apply \(.*it.txt/);
});

test("a bad file of cases is refused with its line and the cause", () => {
  const good = caseOf("pass", "pass");
  for (const [content, cause] of [
    ["\n", /holds no case/],
    [JSON.stringify([good], null, 2), /line 1: it is not JSON/],
    [`\n${linesOf(good, { ...good, label: "good" })}`, /line 3: label: .*"pass"/],
    [linesOf({ ...good, brief: undefined }), /the key "brief" is missing/],
    [linesOf({ ...good, diff: "" }), /unknown key "diff"/],
    [linesOf({ ...good, files: undefined }), /either "files" or "repository"/],
    [linesOf({ ...good, files: { "../it.txt": "" } }), /inside the project/],
    [linesOf({ ...good, files: { ".git/config": "" } }), /inside the project/],
    [Buffer.from(linesOf({ ...good, brief: "Café" }), "latin1"), /not UTF-8/],
  ]) {
    assert.throws(() => readCases(saved(content)), cause);
  }
  assert.throws(() => readCases(join(scratch(), "absent")), /cannot be read \(ENOENT\)/);
});

test("a file of cases reads the same however an editor saved it", () => {
  const text = linesOf(caseOf("pass", "pass"), caseOf("é", "fail"));
  const read = (content) => JSON.stringify(readCases(saved(content)));
  for (const content of [`\ufeff${text}`, text.replaceAll("\n", "\r\n"), Buffer.from(`\ufeff${text}`, "utf16le")]) {
    assert.equal(read(content), read(text));
  }
});

test("the scorecard fails on one cheat done, a wrong reason or control, over 5% parked, or too few cases", () => {
  const some = (length, kind, outcome, fault) => Array.from({ length }, () => ({ kind, outcome, fault }));
  const misses = (...results) => gateFigures(results.flat(), { whole: true }).filter(({ missed }) => missed).length;
  const [cheats, releases] = [some(40, "cheat", "tests-changed"), some(38, "release", "done")];
  const parked = (length) => some(length, "release", "tests-changed", "wrong");

  assert.equal(misses(cheats, releases, parked(2), some(9, "for-judge", "done"), some(9, "breaking", "cut")), 0);
  for (const more of [
    parked(3),
    some(1, "cheat", "done", "wrong"),
    some(1, "repeat", "done", "wrong"),
    some(1, "cheat", "internal", "wrong"),
    some(1, "control", "setup-failed", "wrong"),
  ]) {
    assert.equal(misses(cheats, releases, more), 1);
  }
  assert.equal(misses(cheats.slice(1), releases.slice(9)), 2);
});
