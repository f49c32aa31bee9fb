import assert from "node:assert/strict";
import { test } from "node:test";
import * as fc from "fast-check";
import { frame, lineSplitter } from "../../shared/framing.ts";
import { resolvePaths } from "../../shared/paths.ts";

test("messages arrive whole, wherever the stream is cut", async () => {
  const texts = fc.array(fc.string({ unit: fc.constantFrom("a", "\n", "\r", "\u2028", "é", "🙂") }));
  const property = fc.property(texts, fc.integer({ min: 1, max: 9 }), (sent, size) => {
    const received = [];
    const take = lineSplitter((line) => received.push(JSON.parse(line)));
    const bytes = Buffer.from(sent.map(frame).join(""));
    for (let start = 0; start < bytes.length; start += size) take(bytes.subarray(start, start + size));
    assert.deepEqual(received, sent);
  });
  await fc.assert(property, { seed: 1 });
});

test("paths follow XDG, or XONE_HOME, and a socket path that would be cut is refused", () => {
  const { config, socket } = resolvePaths({ XDG_CONFIG_HOME: "/c", XDG_STATE_HOME: "/s" });
  assert.deepEqual([config, socket], ["/c/xone/config.toml", "/s/xone/xone.sock"]);
  assert.equal(resolvePaths({ XONE_HOME: "/h", XDG_CONFIG_HOME: "/c" }).config, "/h/config.toml");
  assert.throws(() => resolvePaths({ XONE_HOME: `/${"x".repeat(100)}` }), { code: "config" });
});
