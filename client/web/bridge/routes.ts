import type { IncomingMessage } from "node:http";
import type { Session } from "../session.ts";
import type { Admission } from "./admission.ts";
import { HttpRefusal, notLetIn } from "./guard.ts";
import type { Uploads } from "./uploads.ts";

export interface Parts {
  admission: Admission;
  uploads: Uploads;
  session: Session;
}

export function requireToken(admission: Admission, token: string): void {
  if (!admission.admits(token)) throw notLetIn("This browser has not been let in.");
}

export const notFound = () =>
  new HttpRefusal(404, "not-found", "The board has no such address.", "Go to its first page.");

/** Answers all but the page's own files and the WebSocket. Only the login goes without the token. */
export async function answer(request: IncomingMessage, url: URL, { admission, uploads, session }: Parts) {
  const route = `${request.method} ${url.pathname}`;
  const secret = request.headers.authorization?.replace(/^Bearer /, "") ?? "";
  if (route === "POST /login") {
    const token = admission.trade(secret);
    if (token === null) throw notLetIn("This address has been used, or a newer one was printed.");
    return { token };
  }

  requireToken(admission, secret);
  if (route === "POST /session") return session;
  if (url.pathname === "/files" && session.readOnly) {
    throw new HttpRefusal(403, "read-only", "This board is read-only.", "Start it without --read-only.");
  }
  if (route === "POST /files") return { path: await uploads.put(url.searchParams.get("name") ?? "", request) };
  if (route === "DELETE /files") return uploads.remove(url.searchParams.get("path") ?? "").then(() => ({}));
  throw notFound();
}
