import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { setTimeout as delay } from "node:timers/promises";
import { fileOn, play, script } from "../../support/play.ts";
import { noSandbox, playConfined, probing, succeeded } from "../../support/sandbox.ts";
import { repository, until, writeFiles } from "../../support/scratch.ts";

async function paused(t) {
  const xone = await play(t);
  await xone.call("queue.pause");
  const at = (...names) => join(xone.home, "inbox", ...names);
  await until(() => fs.existsSync(at()));
  const appears = (name) => until(() => fs.existsSync(at(name)), name, 20_000);
  const titles = async () => (await xone.call("task.list")).map(({ title }) => title).sort();
  return { xone, at, appears, titles, top: `project: ${repository()}\n\n` };
}

describe("the inbox", { concurrency: true }, () => {
  test("a good file is added, a bad one is set aside with its error, and others are left alone", async (t) => {
    const { at, appears, titles, top } = await paused(t);
    fs.rmSync(at(), { recursive: true });
    const bad = `${top}## Fine\n## Bad\nagent: nobody`;
    writeFiles(at(), { "a.md.part": `${top}- Part`, ".b.md": `${top}- Hidden`, "empty.md": "", "bad.md": bad });
    writeFiles(at(), { "lost.md": "- Nowhere", "good.MD": `${top}- Good` });
    fs.symlinkSync(at("a.md.part"), at("link.md"));
    await Promise.all(["added/good.MD", "failed/bad.md", "failed/lost.md", "failed/link.md"].map(appears));

    assert.deepEqual(await titles(), ["Good"]);
    assert.equal(fs.readFileSync(at("failed/bad.md"), "utf8"), bad);
    assert.match(fs.readFileSync(at("failed/bad.md.error.txt"), "utf8"), /^bad.md, line 5: .*nobody/);
    assert.match(fs.readFileSync(at("failed/lost.md.error.txt"), "utf8"), /has no project/);
    assert.deepEqual(fs.readdirSync(at()).sort(), [".b.md", "a.md.part", "added", "empty.md", "failed"]);
  });

  test("a file is not added while its writer has it open", {
    skip: process.platform !== "linux" && "needs /proc",
  }, async (t) => {
    const { xone, at, appears, top } = await paused(t);
    const file = fs.openSync(at("slow.md"), "w");
    fs.writeSync(file, `${top}## Slow\nThe first half`);
    await delay(3500);
    fs.writeSync(file, " and the second");
    fs.closeSync(file);
    await appears("added/slow.md");
    const briefs = (await xone.call("task.list")).map(({ brief }) => brief);
    assert.deepEqual(briefs, ["Slow\n\nThe first half and the second"]);
  });

  test("a kill before a file is added loses nothing, and one before it is put away adds nothing twice", async (t) => {
    const { xone, at, appears, titles, top } = await paused(t);
    // A file in the place of the folder holds the daemon between its two steps.
    writeFiles(at(), { added: "x", "one.md": `${top}- A\n- B` });
    await until(() => xone.log.includes("will try again"));
    assert.deepEqual(await titles(), ["A", "B"]);
    writeFiles(at(), { "two.md": `${top}- C` });
    await xone.kill();
    fs.rmSync(at("added"));

    await xone.start();
    await Promise.all(["added/one.md", "added/two.md"].map(appears));
    assert.deepEqual(await titles(), ["A", "B", "C"]);
  });

  test("an agent can neither read the inbox nor write to it", { skip: noSandbox }, async (t) => {
    const xone = await playConfined(t);
    const inbox = join(xone.home, "inbox");
    writeFiles(inbox, { note: "x" });
    const probes = probing({ read: `cat ${inbox}/note`, write: `echo x > ${inbox}/planted` });
    const can = async () => succeeded(fileOn(await xone.finish(repository(), script(`{ ${probes}; } > can`)), "can"));
    xone.confine({ sandbox_writable: [inbox] });
    assert.deepEqual(await can(), []);
    xone.configure(xone.settings);
    assert.deepEqual(await can(), ["read", "write"]);
  });
});
