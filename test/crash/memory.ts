import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createConnection } from "node:net";
import { test } from "node:test";
import { frame } from "../../shared/framing.ts";
import { outcomes } from "../support/play.ts";
import { connect } from "../support/rpc.ts";
import { repository, until } from "../support/scratch.ts";
import { shell, startXone } from "../support/xone.ts";

const MB = 2 ** 20;
const peakOf = ({ pid }) => Number(readFileSync(`/proc/${pid}/status`, "utf8").match(/VmHWM:\s+(\d+)/)[1]) / 1024;
const flood = (bytes) => shell(`touch kept; yes "$(printf %099d 0)" | head -c ${bytes}`);

/** Counts what it is sent, and sees the end of the task. */
function watch(xone, id) {
  const socket = createConnection(xone.watchSocket);
  const watcher = { socket, bytes: 0, last: "" };
  socket.on("error", () => {}).write(frame({ jsonrpc: "2.0", id: 1, method: "task.watch", params: { id } }));
  socket.on("data", (chunk) => {
    watcher.bytes += chunk.length;
    watcher.last = (watcher.last + chunk.subarray(-500)).slice(-500);
  });
  return watcher;
}

test("with a 500 MB transcript and 100 watchers the daemon stays under 150 MB, and attach opens it at its end", async (t) => {
  const xone = await startXone(t, { agents: { a: flood(500 * MB) } });
  await xone.call("queue.pause");
  const { id } = await xone.add(repository());
  const watchers = Array.from({ length: 100 }, () => watch(xone, id));
  const [readers, slow, stuck] = [watchers.slice(0, 4), watchers.slice(4, 90), watchers.slice(90)];
  for (const { socket } of stuck) socket.pause();
  for (const { socket } of slow) socket.on("data", () => socket.pause() && setTimeout(() => socket.resume(), 50));
  await xone.call("queue.resume");
  await until(() => readers.every(({ last }) => last.includes('"state":"done"')), "the watchers", 300_000);
  for (const { socket } of watchers) socket.destroy();
  assert.ok(readers.every(({ bytes }) => bytes > 500 * MB));

  const { stdout } = await xone.cli(["attach", id]);
  t.diagnostic(`peak memory ${peakOf(xone.process).toFixed(0)} MB`);
  assert.ok(stdout.length < 2 * MB && /done/i.test(stdout.slice(-500)));
  assert.ok(peakOf(xone.process) < 150);
});

test("of five watchers of 50 MB in 16,000 pieces, one never reads: memory stays flat, and the others lose nothing", async (t) => {
  const print = `for (let n = 0; n < 16000; n++) process.stdout.write(String(n).padStart(3199) + "\\n")`;
  const xone = await startXone(t, { agents: { a: shell(`touch kept; node -e '${print}'`) } });
  await xone.call("queue.pause");
  const { id } = await xone.add(repository());
  watch(xone, id).socket.pause();
  const readers = await Promise.all(Array.from({ length: 4 }, () => connect(xone.watchSocket)));
  for (const reader of readers) await reader.call("task.watch", { id });
  const before = peakOf(xone.process);
  await xone.call("queue.resume");
  for (const { notifications } of readers) {
    await until(() => notifications.at(-1)?.state === "done", "the watchers");
    const lines = notifications
      .flatMap(({ type, text }) => (type === "output" ? text : []))
      .join("")
      .split("\n");
    assert.deepEqual(lines.slice(0, -1).map(Number), [...Array(16_000).keys()]);
  }
  t.diagnostic(`memory grew by ${(peakOf(xone.process) - before).toFixed(0)} MB`);
  assert.ok(peakOf(xone.process) - before < 50);
});

test("a turn whose output has no end is cut at the limit, and keeps its files", async (t) => {
  const xone = await startXone(t, { resumes: 0, agents: { a: flood(4000 * MB) } });
  const { id } = await xone.add(repository());
  const task = await until(() => xone.get(id).then((task) => task.state === "parked" && task), "the cut", 300_000);
  assert.deepEqual(outcomes(task), ["limit"]);
  assert.match(task.reason.message, /output passed 1024 MB/);
  assert.notEqual(task.head, task.base);
});
