import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createConnection } from "node:net";
import { join } from "node:path";
import { frame, lineSplitter } from "../../shared/framing.ts";
import { repository, scratch } from "../support/scratch.ts";
import { shell, XONECTL } from "../support/xone.ts";
import { median, quantile, report, startConfined, timed, xonectl } from "./measure.ts";
import { startPueue } from "./pueue.ts";

const LINES = 200;

// The pause lets every watcher attach first. All processes of a machine share this clock.
const PRINTER = `let left = ${LINES};
const print = () => { console.log("at " + process.hrtime.bigint() + ";"); if (--left) setTimeout(print, 20); };
setTimeout(print, 1500);`;

function collect(stream, delays) {
  const take = (line) => {
    for (const [, at] of line.matchAll(/at (\d+);/g)) delays.push(Number(process.hrtime.bigint() - BigInt(at)) / 1e6);
  };
  stream.on("data", lineSplitter(take));
}

async function follow([program, ...args], env) {
  const delays = [];
  const child = spawn(program, args, { env });
  collect(child.stdout, delays);
  await once(child, "close");
  assert.ok(delays.length >= LINES);
  return quantile(delays.slice(0, LINES), 0.95);
}

export async function watching(t) {
  const printer = join(scratch(), "print.cjs");
  writeFileSync(printer, PRINTER);
  const pueue = await startPueue(t);
  await pueue?.run("add", "--immediate", "--", `node ${printer}`);
  const peer = ["pueue follow", pueue && (await follow(pueue.command("follow", "0"), pueue.env))];

  const xone = await startConfined(t, {
    sandbox_readable: [printer],
    agents: {
      a: shell(`node ${printer}; touch out`),
      flood: shell("yes a line of output | head -c 50000000; touch out"),
    },
  });
  const project = repository();
  await xone.add(project, "Print", { agent: "a" });
  report("line printed → seen, p95, attach", await follow([process.execPath, XONECTL, "attach", "1"], xone.env), peer);

  const { id } = await xone.add(project, "Print", { agent: "a" });
  const delays = [];
  for (let n = 0; n < 100; n++) {
    const socket = createConnection(xone.watchSocket);
    socket.write(frame({ jsonrpc: "2.0", id: 1, method: "task.watch", params: { id } }));
    collect(socket, delays);
  }
  await xonectl(xone, "wait", id);
  assert.ok(delays.length >= 100 * LINES);
  report("line printed → seen, p95, 100 RPC watchers", quantile(delays.slice(0, 100 * LINES), 0.95), peer);

  report("a task that prints 50 MB", await timed(() => xone.finish(project, "Flood", { agent: "flood" })));
  report("attach to it, CLI", await median(5, () => xonectl(xone, "attach", 3)));
  report("log --json of it, CLI", await median(3, () => xonectl(xone, "log", 3, "--json")));
}
