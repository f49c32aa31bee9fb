import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { test } from "node:test";
import { cleanEnv, scratch } from "../support/scratch.ts";
import { run, XONECTL, XONED } from "../support/xone.ts";

test("the build's code cache is used as it is, and one that is missing or damaged is made again", async () => {
  const folder = scratch();
  cpSync(dirname(XONECTL), folder, { recursive: true, filter: (path) => /^(dist|xonectl)/.test(basename(path)) });
  const cache = join(
    folder,
    readdirSync(folder).find((name) => name.includes(process.version)),
  );
  const keepsCache = async () => {
    const before = statSync(cache, { throwIfNoEntry: false })?.ino;
    const { stdout } = await run([process.execPath, join(folder, "xonectl.cjs"), "--help"], { env: cleanEnv() });
    assert.match(stdout, /^Usage: xonectl/);
    return statSync(cache).ino === before;
  };
  assert.equal(await keepsCache(), true);
  for (const spoil of [() => rmSync(cache), () => writeFileSync(cache, readFileSync(cache).subarray(0, 5000))]) {
    spoil();
    assert.deepEqual([await keepsCache(), await keepsCache()], [false, true]);
  }
});

test("on an older Node, both programs say which one they need", async () => {
  const pretend = `data:text/javascript,Object.defineProperty(process.versions, "node", { value: "24.9.0" })`;
  for (const program of [XONECTL, XONED]) {
    const { code, stderr } = await run([process.execPath, "--import", pretend, program, "--version"], {
      env: cleanEnv(),
    });
    assert.deepEqual([code, stderr], [1, `xone needs Node 26 or later, and ${process.execPath} is Node 24.9.0.\n`]);
  }
});
