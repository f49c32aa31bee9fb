import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, STATUS_CODES } from "node:http";
import type { AddressInfo } from "node:net";
import { WebSocketServer } from "ws";
import { codeOf, messageOf, Refusal } from "../../../shared/errors.ts";
import { limits } from "../../../shared/limits.ts";
import { asRefusal } from "../../cli/failure.ts";
import { PROTOCOL, type Session } from "../session.ts";
import { Admission } from "./admission.ts";
import { type Content, pageFiles } from "./files.ts";
import { HttpRefusal, protections, requireOwnOrigin } from "./guard.ts";
import { relay } from "./relay.ts";
import { answer, notFound, requireToken } from "./routes.ts";
import { Uploads } from "./uploads.ts";

const json = (value: unknown): Content => ({ type: "application/json", body: JSON.stringify(value) });

const statusOf = (error: unknown) => (error instanceof HttpRefusal ? error.status : 500);

/** Serves the page, and joins its WebSockets to the daemon's `socket`. */
export async function startBridge(port: number, socket: string, session: Session) {
  const fileAt = await pageFiles();
  const parts = { admission: new Admission(), uploads: new Uploads(), session };
  const pages = new WebSocketServer({
    noServer: true,
    maxPayload: limits.messageBytes,
    handleProtocols: () => PROTOCOL,
  });
  const server = createServer();
  const own = await listen(server, port);

  function addressOf(request: IncomingMessage): URL {
    requireOwnOrigin(request, own);
    if (!request.url?.startsWith("/")) throw notFound();
    return new URL(own.origin + request.url);
  }

  server.on("request", async (request, response) => {
    const send = (status: number, { type, body }: Content) =>
      response.writeHead(status, { ...protections(own), "Content-Type": `${type}; charset=utf-8` }).end(body);
    try {
      const url = addressOf(request);
      const file = request.method === "GET" && fileAt(url.pathname);
      send(200, file || json(await answer(request, url, parts)));
    } catch (error) {
      const { code, message, next } = asRefusal(error);
      send(statusOf(error), json({ error: { code, message, next } }));
    }
  });

  server.on("upgrade", (request, stream, head) => {
    try {
      const url = addressOf(request);
      requireToken(parts.admission, request.headers["sec-websocket-protocol"]?.split(/, */)[1] ?? "");
      if (url.pathname !== "/rpc") throw notFound();
      pages.handleUpgrade(request, stream, head, (page) => relay(page, socket));
    } catch (error) {
      const status = statusOf(error);
      const refusal = `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`;
      stream.on("error", () => {}).end(refusal, () => stream.destroy());
    }
  });

  return {
    /** An address that lets one browser in. A browser never sends the fragment, so the code is in no request line. */
    invite: () => `${own.origin}/#code=${parts.admission.invite()}`,
    async close() {
      for (const page of pages.clients) page.terminate();
      server.close().closeAllConnections();
      await parts.uploads.removeAll();
    },
  };
}

async function listen(server: Server, port: number): Promise<URL> {
  await once(server.listen(port, "127.0.0.1"), "listening").catch((error) => {
    const cause =
      codeOf(error) === "EADDRINUSE" ? "is in use" : `cannot be opened (${codeOf(error) ?? messageOf(error)})`;
    throw new Refusal("invalid", `Port ${port} ${cause}.`, "Choose another, or leave out --port for a free one.");
  });
  return new URL(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
}
