import { RequestError } from "@agentclientprotocol/sdk";
import { messageOf } from "../../../shared/errors.ts";
import type { Cause } from "../../../shared/task.ts";
import type { Outage } from "../agent.ts";
import { resetIn } from "./reset.ts";
import { ErrorData } from "./wire.ts";

/** An error as an agent gives it. It never holds the model's words, which may well be about rate limits. */
export interface Report {
  message: string;
  code?: number;
  data?: unknown;
}

export interface Failure {
  cause: Cause;
  detail: string;
  outage?: Outage;
}

/** Ends a turn for a reason that is known. */
export class TurnFailed extends Error {
  readonly failure: Failure;

  constructor(failure: Failure) {
    super(failure.detail);
    this.failure = failure;
  }
}

/** Whatever ended a turn, as a failure. */
export function failureOf(error: unknown): Failure {
  if (error instanceof TurnFailed) return error.failure;
  return error instanceof RequestError ? classify(error, Date.now()) : { cause: "error", detail: messageOf(error) };
}

export const unavailable = (detail: string): Failure => ({
  cause: "error",
  detail,
  outage: { code: "unavailable", until: null },
});

const QUOTE_LENGTH = 300;

/** -32000 is the protocol's and -32003 is Codex's. Gemini CLI passes on the HTTP status, with 500 for any other fault. */
const BY_CODE = new Map<number | string | undefined, Outage["code"]>([
  ...[-32000, 401, 403, "authentication_failed"].map((code) => [code, "login"] as const),
  ...[-32003, 402, 429, "rate_limit", "billing_error"].map((code) => [code, "usage-limit"] as const),
  ...[502, 503, 504, 529, "server_error", "overloaded"].map((code) => [code, "unavailable"] as const),
]);

const status = (codes: string) => `(status|HTTP|API Error|"code")\\W{1,3}(${codes})\\b`;
const anyOf = (...patterns: string[]) => new RegExp(patterns.join("|"), "i");

/** A limit that no retry within minutes will outlast. */
export const SPENT = anyOf(
  "usage limit|hit your \\w* ?limit|spend(ing)? limit|credit balance|insufficient[ _](quota|credits|balance)",
  "(exceeded|exhausted) your (\\w+ )?(quota|capacity)",
);
const OVERFLOW = /context[ _](length|window|limit|size)|(prompt|input) is too long|maximum number of tokens/i;

const BY_WORDS: [Outage["code"], RegExp][] = [
  ["usage-limit", anyOf(SPENT.source, "rate[ _-]?limit|too many requests|quota exceeded", status("402|429"))],
  [
    "login",
    anyOf(
      "unauthori[sz]ed|authentication[ _](error|failed|required)|not logged in|(log|sign) in again",
      "(invalid|incorrect|missing) (x-)?api[ _-]key|api[ _-]key (is )?(not valid|invalid|expired|missing)",
      "token (refresh failed|has expired)",
      status("401|403"),
    ),
  ],
  [
    "unavailable",
    anyOf(
      "overloaded|high demand|at capacity|service unavailable|bad gateway|gateway time-?out",
      "internal server error|internal error (encountered|has occurred)",
      "fetch failed|cannot connect|connection (failed|refused)|error sending request|ENOTFOUND|EAI_AGAIN",
      status("5\\d\\d"),
    ),
  ],
];

const OPENINGS = {
  "usage-limit": "The agent's usage limit was reached",
  login: "The agent's login or key was refused",
  unavailable: "The agent cannot reach its model",
};

/** Says what an agent's error means. `now` is in milliseconds since the epoch. */
export function classify({ message, code, data }: Report, now: number): Failure {
  const { details, errorKind, resetsAt, rateLimit } = ErrorData.safeParse(data).data ?? {};
  const words = [message.replace(/^Internal error(: |$)/, ""), details].filter(Boolean).join(": ") || message;
  const quote = quoteOf(words);
  const coded = BY_CODE.get(errorKind) ?? BY_CODE.get(code);
  if (!coded && OVERFLOW.test(words)) {
    return { cause: "limit", detail: `The thread does not fit the model's context window: ${quote}` };
  }
  const kind = coded ?? BY_WORDS.find(([, pattern]) => pattern.test(words))?.[0];
  if (!kind) return { cause: "error", detail: `The agent failed: ${quote}` };

  const detail = `${OPENINGS[kind]}: ${quote}`;
  if (kind !== "usage-limit") return { cause: "error", detail, outage: { code: kind, until: null } };
  const times = [rateLimit && rateLimit.resetsAt * 1000, Date.parse(resetsAt ?? ""), resetIn(words, now)];
  const until = times.find((time) => time != null && time > now) ?? null;
  return { cause: "limit", detail, outage: { code: kind, until } };
}

/** Codex resumes a thread whose record has gone, and misses it only at the next prompt. */
export function meansLostThread({ detail, outage }: Failure): boolean {
  return !outage && /\b(thread|session|conversation) not found|no (rollout|conversation) found/i.test(detail);
}

/** One line of an error. Some agents pass on the provider's whole answer, of which that is the `message`. */
export function quoteOf(words: string): string {
  const inner = words.match(/^\s*\[?\{.*?"message":\s*"((?:[^"\\]|\\.)+)"/s)?.[1];
  const [line = ""] = (inner ?? words).trim().split("\n");
  return line.slice(0, QUOTE_LENGTH).replace(/[.\s]+$/, "");
}

export const CANCELLED: Failure = { cause: "error", detail: "The agent cancelled its own turn" };

/** Why a prompt that ended with `stopReason` is no completed turn; null if it is one. */
export function failureOfStop(stopReason: string): Failure | null {
  switch (stopReason) {
    case "end_turn":
      return null;
    case "max_tokens":
      return { cause: "limit", detail: "The agent reached its limit on tokens" };
    case "max_turn_requests":
      return { cause: "limit", detail: "The agent reached its limit of requests for one turn" };
    case "refusal":
      return { cause: "error", detail: "The agent's model refused to go on" };
    case "cancelled":
      return CANCELLED;
    default:
      return { cause: "error", detail: `The agent ended its turn as "${quoteOf(stopReason)}"` };
  }
}
