import assert from "node:assert/strict";
import { test } from "node:test";
import { about } from "../../../daemon/doctor/finding.ts";
import { judgeGitVersion } from "../../../daemon/doctor/git.ts";
import { withHolds } from "../../../daemon/doctor/holds.ts";
import { checkCommands } from "../../../daemon/doctor/project.ts";
import { programsOf } from "../../../daemon/doctor/shell-line.ts";

test("git must be 2.38 or later, however its maker spells the version", () => {
  const versions = ["2.37.9", "1.99.0", "2.4.0", "unknown", "2.38.0", "2.39.5 (Apple Git-154)", "2.100.0.rc1", "3.0.0"];
  assert.deepEqual(
    versions.map((version) => judgeGitVersion(`git version ${version}`).status),
    [...Array(4).fill("fault"), ...Array(4).fill("ok")],
  );
});

test("only the programs that a line of shell is sure to need are looked for", () => {
  for (const [line, programs] of [
    ["npm ci && npm run build; cargo test 2>&1 | tee log", ["npm", "cargo", "tee"]],
    ["CI=1 NAME='a b' pytest -k 'x; rm y' \"&& z\"", ["pytest"]],
    ["python3 -m venv .venv && .venv/bin/pip install .", ["python3"]],
    ["cd web && $RUNNER test", []],
    ["make \\\n  test", ["make"]],
    ["uv sync && . .venv/bin/activate && pytest", ["uv"]],
    ["export PATH=bin:$PATH; tool", []],
    ["pnpm test || npm test", []],
    ["for each in a b; do tool $each; done", []],
  ]) {
    assert.deepEqual(programsOf(line), programs, line);
  }
});

test("a project with no check is a warning, and one whose program is missing a fault", () => {
  const statuses = (commands) => checkCommands(commands, (program) => program === "npm").map(({ status }) => status);
  assert.deepEqual(statuses({ setup: null, checks: [] }), ["skipped", "warning"]);
  assert.deepEqual(statuses({ setup: "npm ci", checks: ["npm test", "go vet"] }), ["ok", "ok", "fault"]);
});

test("an agent that answers but is still held gets a warning, and one with a fault no second report", () => {
  const findings = [
    about("agent a").ok("Fine"),
    about("agent b").fault("No key", "Add it"),
    about("agent c").ok("Fine"),
  ];
  const holds = ["a", "b"].map((agent) => ({ agent, message: "Held" }));
  assert.deepEqual(
    withHolds(findings, holds).map(({ subject }) => subject),
    ["agent a", "hold", "agent b", "agent c"],
  );
});
