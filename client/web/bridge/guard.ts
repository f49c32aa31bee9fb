import type { IncomingMessage } from "node:http";
import { Refusal, type RefusalCode } from "../../../shared/errors.ts";

export class HttpRefusal extends Refusal {
  readonly status: number;

  constructor(status: number, code: RefusalCode, message: string, next: string) {
    super(code, message, next);
    this.status = status;
  }
}

export const notLetIn = (cause: string) =>
  new HttpRefusal(401, "invalid", cause, "Press Enter where xonectl web runs, or start it again, for a new address.");

/**
 * Refuses what does not come from the board's own page. The Host stops a name that was pointed at 127.0.0.1, and the
 * Origin stops every other page, such as one that an agent serves on another port.
 */
export function requireOwnOrigin({ method, headers }: IncomingMessage, own: URL): void {
  // A browser names the origin of everything but a plain GET.
  const mayOmit = method === "GET" && headers.upgrade === undefined;
  if (headers.host === own.host && (headers.origin === own.origin || (mayOmit && headers.origin === undefined))) return;
  throw new HttpRefusal(403, "invalid", "The board answers only its own page.", `Open it at ${own.origin}`);
}

/** Sent with every answer. The page loads only its own files, cannot be framed, and cannot turn text into markup. */
export function protections(own: URL): Record<string, string> {
  const policy = [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "font-src 'self'",
    `connect-src 'self' ws://${own.host}`,
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
  ];
  return {
    "Content-Security-Policy": policy.join("; "),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
  };
}
