import { once } from "node:events";
import { homedir } from "node:os";
import { createInterface } from "node:readline";
import open from "open";
import { socketFor, withDaemon } from "../cli/daemon.ts";
import { canAsk } from "../cli/terminal/prompt.ts";
import { printJsonLines, stderr, stdout } from "../cli/terminal/screen.ts";
import { dim, line } from "../cli/terminal/text.ts";
import type { Output } from "../cli/verb.ts";
import { warning } from "../cli/views/phrases.ts";
import { startBridge } from "./bridge/server.ts";

export type Options = Output & { port?: number; open: boolean; readOnly?: boolean };

export async function main({ json, port = 0, open: opens, readOnly: asked = false }: Options): Promise<void> {
  // XONE_SOCKET may be a forwarded watch.sock, which only a refusal tells. This also starts the daemon.
  const refusal = await withDaemon((daemon) => daemon.call("agent.list", {}).catch((error) => error));
  const readOnly = asked || refusal.code === "read-only";
  const socket = socketFor(readOnly ? "read" : "write");

  const bridge = await startBridge(port, socket, { readOnly, folder: process.cwd(), home: homedir() });
  const invite = () => {
    const url = bridge.invite();
    if (json) printJsonLines([{ url }]);
    else stdout.write(line(url));
    return url;
  };
  const stopped = Promise.race(["SIGINT", "SIGTERM", "SIGHUP"].map((signal) => once(process, signal)));
  const url = invite();
  if (canAsk(json)) {
    stdout.write(line(dim("An address lets one browser in. Enter prints another, and Ctrl-C ends the board.")));
    createInterface({ input: process.stdin }).on("line", invite);
  }
  if (opens) await open(url).catch(() => stderr.write(warning("No browser opened. Use the address.", stderr.width)));

  await stopped;
  await bridge.close();
  if (canAsk(json)) process.stdin.destroy();
}
