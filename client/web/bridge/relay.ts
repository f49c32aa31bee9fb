import { createConnection } from "node:net";
import type { WebSocket } from "ws";
import { lineSplitter } from "../../../shared/framing.ts";

/** Joins a page to the daemon until either goes. A message to the page holds one or more whole lines. */
export function relay(page: WebSocket, socket: string): void {
  const daemon = createConnection(socket);
  const lines: string[] = [];
  const split = lineSplitter((line) => lines.push(line));

  // Each side is read only as fast as the other takes it.
  daemon.on("data", (chunk: Buffer) => {
    split(chunk);
    if (lines.length === 0) return;
    daemon.pause();
    page.send(lines.splice(0).join("\n"), () => daemon.resume());
  });
  page.on("message", (message) => {
    page.pause();
    daemon.write(`${message}\n`, () => page.resume());
  });

  // An error is followed by a close.
  daemon.on("error", () => {}).on("close", () => page.close());
  page.on("error", () => {}).on("close", () => daemon.destroy());
}
