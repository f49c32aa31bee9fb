import assert from "node:assert/strict";
import { existsSync, mkdtempSync, readdirSync, readFileSync, readlinkSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { noSandbox, probing, runAt, siteIn, succeeded } from "../../support/sandbox.ts";
import { scratch, writeFiles } from "../../support/scratch.ts";

const confined = { skip: noSandbox };

function agentWith(files) {
  const site = siteIn(scratch());
  const at = (name) => join(site.bounds.home, name);
  writeFiles(site.bounds.home, files);
  const can = async (probes, { writable = [], readable = [], frozen = [], copied = [] } = {}) => {
    const own = {
      writable: writable.map(at),
      readable: readable.map(at),
      frozen: frozen.map((name) => ({ path: at(name) })),
      copied: copied.map(at),
    };
    return succeeded((await runAt(site, `cd; ${probing(probes)}`, { own })).output);
  };
  return { site, at, can, read: (name) => readFileSync(at(name), "utf8") };
}

test("an agent can keep its own state, but not change a setting that would run code later", confined, async () => {
  const { at, can, read } = agentWith({ ".claude/login": "", ".claude.json": "old", "xone/adapters/a/bin": "" });
  const own = {
    writable: [".claude/"],
    readable: ["xone/adapters/a", "missing"],
    frozen: [".claude/settings.json", ".claude/deep/hooks/"],
    copied: [".claude.json", ".claude/session/"],
  };
  const open = {
    login: "cat .claude/login",
    program: "cat xone/adapters/a/bin",
    state: "touch .claude/thread",
    copies: "grep old .claude.json && echo new > .claude.json && touch .claude/session/a",
  };
  const shut = {
    write: "echo evil > .claude/settings.json",
    replace: "mv .claude/thread .claude/settings.json",
    add: "touch .claude/deep/hooks/a",
    "move the folder above": "mv .claude/deep .claude/moved",
    "change the program": "touch xone/adapters/a/bin",
  };
  assert.deepEqual(await can({ ...open, ...shut }, own), Object.keys(open));
  assert.deepEqual([read(".claude.json"), read(".claude/settings.json"), read(".claude/thread")], ["old", "{}\n", ""]);
  assert.deepEqual(readdirSync(at(".claude/session")), []);
  assert.deepEqual(await can(open), []);
});

test("a frozen setting that is a symlink can be read, and stays as it is", confined, async () => {
  const { at, can, read } = agentWith({ "dotfiles/settings.json": "mine", ".claude/threads/a": "" });
  symlinkSync("../dotfiles/settings.json", at(".claude/settings.json"));
  symlinkSync("nowhere", at(".claude/hooks"));
  const probes = {
    read: "grep mine .claude/settings.json",
    write: "echo evil > .claude/settings.json",
    state: "touch .claude/threads/b",
    replace: "rm -f .claude/settings.json .claude/hooks; echo evil | tee .claude/settings.json .claude/hooks; false",
  };
  const own = { writable: [".claude/"], frozen: [".claude/settings.json", ".claude/hooks"] };
  assert.deepEqual(await can(probes, own), ["read", "state"]);
  assert.deepEqual([read(".claude/settings.json"), readlinkSync(at(".claude/hooks"))], ["mine", "nowhere"]);
  assert.ok(existsSync(at(".claude/threads/b")));
});

test("a symlink that an agent leaves among its files opens nothing for its next turn", confined, async () => {
  const { can } = agentWith({ ".ssh/id": "hush" });
  const writable = [".codex/"];
  await can({ plant: "ln -s ../.ssh/id .codex/auth.json; ln -s ../.ssh .codex/rules" }, { writable });
  const probes = { planted: "test -L .codex/auth.json -o -L .codex/rules", key: "grep hush .ssh/id" };
  assert.deepEqual(await can(probes, { writable, readable: [".codex/auth.json"] }), ["planted"]);
  assert.deepEqual(await can(probes, { writable, frozen: [".codex/rules"] }), ["planted"]);
});

test("a symlink left in the temp folder does not redirect a later command's mounts", confined, async (t) => {
  const [site, outside, inTmp] = [siteIn(scratch()), scratch(), mkdtempSync("/tmp/xone-")];
  t.after(() => rmSync(inTmp, { recursive: true }));
  writeFiles(inTmp, { "opened/a": "" });
  await runAt(site, `ln -s ${outside} ${inTmp}`);
  const { code } = await runAt(
    { ...site, readable: [join(inTmp, "opened")] },
    `test ! -L ${inTmp} -a -e ${inTmp}/opened/a`,
  );
  assert.deepEqual([code, readdirSync(outside)], [0, []]);
});
