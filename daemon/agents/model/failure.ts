import * as z from "zod";
import type { Outage } from "../agent.ts";

export type FailureKind = "passing" | "usage-limit" | "login" | "overflow" | "fatal";

export interface Failure {
  kind: FailureKind;
  /** One short sentence, which quotes the provider. */
  detail: string;
  /** Of the HTTP answer; null if there was none, or if it began well. */
  status: number | null;
  /** How long the provider asked us to wait, if it said. */
  waitMs: number | null;
}

/** A rate limit that lasts longer is a usage limit: not worth holding a slot for. */
const LONGEST_WAIT_MS = 5 * 60_000;
const QUOTE_LENGTH = 200;

const OVERFLOW =
  /context[ _](length|window|limit|size)|(prompt|input) is too long|maximum (prompt length|number of tokens)|request_too_large/i;
const QUOTA = /insufficient[ _](quota|credits|balance)|credit balance|usage limit|spend(ing)? limit|per[ -]?day/i;
const UNREACHABLE = /cannot connect|fetch failed|overloaded|timeout/i;
const BAD_KEY = /API[ _]key[ _](not valid|invalid|expired)|authentication_error/i;

const optional = <Type extends z.ZodType>(type: Type) => type.optional().catch(undefined);

/** What the library's errors and the providers' bare error parts have in common. */
const Reported = z.object({
  message: optional(z.string()),
  type: optional(z.string()),
  code: optional(z.union([z.string(), z.number()])),
  statusCode: optional(z.number()),
  responseBody: optional(z.string()),
  responseHeaders: optional(z.record(z.string(), z.string())),
});
type Reported = z.infer<typeof Reported>;

/** Says what a failed request means. `now` is in milliseconds since the epoch. */
export function classify(error: unknown, now: number, redact = (text: string) => text): Failure {
  const reported = Reported.safeParse(error).data ?? { message: String(error) };
  const code = reported.statusCode ?? reported.code;
  // A stream that breaks has the status 200, or none.
  const status = typeof code === "number" && code >= 300 && code < 600 ? code : null;
  const waitMs = askedWait(reported, now);
  const kind = kindOf(
    status,
    [reported.message, reported.type, reported.code, reported.responseBody].join(" "),
    waitMs,
  );

  // Of a stream that breaks, the library says only that it could not process a successful response.
  const broke = reported.statusCode === 200 && error instanceof Error && error.cause instanceof Error;
  const [firstLine = ""] = redact(broke ? `the stream broke (${rootCause(error)})` : (reported.message ?? "")).split(
    "\n",
  );
  // An answer of 401 tends to repeat a part of the key.
  const quote = status === 401 ? "" : firstLine.slice(0, QUOTE_LENGTH).replace(/[.\s]+$/, "");
  return {
    kind,
    status,
    waitMs,
    detail: `${OPENINGS[kind]}${status ? ` (HTTP ${status})` : ""}${quote && `: ${quote}`}.`,
  };
}

const OPENINGS: Record<FailureKind, string> = {
  passing: "The request to the model failed",
  "usage-limit": "The provider's usage limit was reached",
  login: "The provider refused the API key",
  overflow: "The thread does not fit the model's context window",
  fatal: "The provider refused the request",
};

const rootCause = (error: Error): string => (error.cause instanceof Error ? rootCause(error.cause) : error.message);

function kindOf(status: number | null, words: string, waitMs: number | null): FailureKind {
  if (status === 401 || BAD_KEY.test(words)) return "login";
  if (status === 402 || QUOTA.test(words)) return "usage-limit";
  if (status === 403) return "login";
  if (status === 413 || (status !== 429 && OVERFLOW.test(words))) return "overflow";
  if (status !== null && status < 500 && ![408, 409, 429].includes(status)) return "fatal";
  return (waitMs ?? 0) > LONGEST_WAIT_MS ? "usage-limit" : "passing";
}

function askedWait({ responseHeaders = {}, responseBody = "" }: Reported, now: number): number | null {
  const { "retry-after": after = "", "retry-after-ms": afterMs = "" } = responseHeaders;
  // Gemini says it in the body.
  const seconds = after || (responseBody.match(/"retryDelay":\s*"([\d.]+)s"/)?.[1] ?? "");
  const number = (text: string) => (text === "" ? Number.NaN : Number(text));
  const waitMs = [number(afterMs), number(seconds) * 1000, Date.parse(after) - now].find(Number.isFinite);
  return waitMs === undefined ? null : Math.max(0, Math.ceil(waitMs));
}

/** What a failure that ended a turn says about the agent. One that is `passing` has outlasted the retries. */
export function outageOf({ kind, status, detail, waitMs }: Failure, now: number): Outage | undefined {
  if (kind === "overflow" || kind === "fatal") return undefined;
  // A provider that answers, and then breaks off, is reachable. That is worth a resume.
  if (kind === "passing" && status === null && !UNREACHABLE.test(detail)) return undefined;
  const code = kind === "passing" ? (status === 429 ? "usage-limit" : "unavailable") : kind;
  return { code, until: waitMs && code !== "login" ? now + waitMs : null };
}

/** Ends a turn for a reason that is known. */
export class RequestFailed extends Error {
  readonly failure: Failure;

  constructor(failure: Failure) {
    super(failure.detail);
    this.failure = failure;
  }
}
