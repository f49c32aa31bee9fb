import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { rmSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { writeFiles } from "../../../support/scratch.ts";
import { turnIn, use } from "./turn.ts";

const numbered = (count, width = 0) =>
  Array.from({ length: count }, (_, n) => `${`${n + 1}`.padEnd(width)}\n`).join("");
const textOf = async (...args) => (await use(...args)).text;

test("a long file is read in pages that give the next offset, and that add up to the file", async () => {
  const files = { tall: numbered(4500), wide: numbered(900, 200) };
  const turn = turnIn(files);
  for (const [path, content] of Object.entries(files)) {
    const pages = [];
    for (let offset = 1; offset;) {
      const [page, next] = (await textOf(turn, "read", { path, offset })).split(/\n\(Lines.* offset is (\d+)\.\)$/);
      assert.ok(page.length <= 50 * 1024 && page.split("\n").length <= 2001);
      pages.push(page);
      offset = Number(next);
    }
    assert.equal(pages.join(""), content);
  }
  assert.match(await textOf(turn, "read", { path: "tall", offset: 7, limit: 2 }), /^7\n8\n\n.*next offset is 9/);
  assert.match(await textOf(turn, "read", { path: "tall", offset: 9999 }), /ends before line 9999/);
});

test("a pipe, a huge file and an endless line get an answer at once", async () => {
  const turn = turnIn();
  writeFiles(turn.root, { huge: "", minified: `${"x".repeat(200_000)}\nnext\n` });
  truncateSync(join(turn.root, "huge"), 2 ** 32);
  execFileSync("mkfifo", [join(turn.root, "pipe")]);

  for (const tool of ["read", "write", "edit"]) {
    assert.match(await textOf(turn, tool, { path: "pipe", content: "", old: "a", new: "" }), /not a regular file/);
  }
  assert.match(await textOf(turn, "grep", { pattern: "a", path: "pipe" }), /^No match/);
  assert.match(await textOf(turn, "read", { path: "huge" }), /binary/);
  assert.match(await textOf(turn, "edit", { path: "huge", old: "a", new: "" }), /over 5 MB/);
  assert.match(await textOf(turn, "read", { path: "minified" }), /^x{51200}\n\n.*next offset is 2\.\)$/);
  assert.equal(await textOf(turn, "read", { path: "minified", offset: 2 }), "next\n");
});

test("grep and glob see the files as they are now, without those that git ignores", async () => {
  const turn = turnIn({ ".gitignore": "deps\n", "src/a.ts": "const Needle = 1;\n", "src/gone.ts": "needle\n" });
  writeFiles(turn.root, { "src/deep/é b.js": "\nneedle\n", "src/deps/c.js": "needle\n" });
  rmSync(join(turn.root, "src/gone.ts"));

  assert.equal(await textOf(turn, "glob", { pattern: "*.{ts,js}" }), "src/a.ts\nsrc/deep/é b.js");
  assert.equal(await textOf(turn, "glob", { pattern: "deep/*", path: "src" }), "src/deep/é b.js");
  assert.equal(await textOf(turn, "read", { path: "src" }), "a.ts\ndeep/\ndeps/");
  assert.equal(await textOf(turn, "grep", { pattern: "ne+dle", path: "src" }), "src/deep/é b.js:2:needle");
  assert.equal(
    await textOf(turn, "grep", { pattern: "needle", ignoreCase: true, glob: "*.ts" }),
    "src/a.ts:1:const Needle = 1;",
  );
  assert.equal(
    await textOf(turn, "grep", { pattern: "needle", path: "src/deps", ignored: true }),
    "src/deps/c.js:1:needle",
  );
  assert.equal((await use(turn, "grep", { pattern: "(" })).ok, false);
});

test("a search with too many matches says that there is more", async () => {
  const turn = turnIn();
  writeFiles(turn.root, { many: numbered(600_000) });
  const lines = (await textOf(turn, "grep", { pattern: "[0-9]", path: "many" })).split("\n");
  assert.deepEqual([lines.length, lines.at(-1)], [2001, "(There is more. Narrow the search to see it.)"]);
});

test("a pattern that backtracks without end does not hold up the daemon, and ends with the turn", async () => {
  const turn = turnIn({ slow: `${"a".repeat(5000)}!\n` });
  const searching = use(turn, "grep", { pattern: "^(a*)*(a*)*\\1\\2$", path: "slow" });
  setTimeout(turn.abort, 100);
  assert.deepEqual(await searching, { ok: false, text: "The turn was cut during this search." });
});

test("bash gives both streams in order, the exit code, and only the site's environment", async () => {
  process.env.DAEMON_SECRET = "leaked";
  assert.deepEqual(await use(turnIn(), "bash", { command: "echo 1; echo 2 >&2; echo 3$DAEMON_SECRET; exit 4" }), {
    ok: false,
    text: "1\n2\n3\n\nThe command exited with code 4.",
  });
});

test("bash keeps the end of a long output", async () => {
  const lines = (await textOf(turnIn(), "bash", { command: "seq 100000" })).split("\n");
  assert.deepEqual([lines[0], lines[1], lines.at(-1)], ["(Earlier output is left out.)", "98001", "100000"]);
});

test("bash ends a command at its timeout, and does not wait for one in the background", async () => {
  const turn = turnIn();
  assert.match(await textOf(turn, "bash", { command: "sleep 600", timeout: 0.1 }), /ended at its timeout of 0\.1 s/);
  assert.deepEqual(await use(turn, "bash", { command: "sleep 600 & echo left" }), { ok: true, text: "left" });
});
