/** The JSON-RPC error code of every refusal. Its `data` is a `RefusalData`. */
export const REFUSED = -32000;

/** The exit code of a daemon that found the lock held. */
export const EXIT_LOCK_HELD = 75;

export type RefusalCode =
  | "not-found"
  | "illegal-state"
  | "read-only"
  | "limit"
  | "invalid"
  | "config"
  | "not-a-repository"
  | "no-commit"
  | "no-checks"
  | "no-agent"
  | "no-sandbox"
  | "disk"
  | "project-missing"
  | "branch-in-use"
  | "conflict"
  | "land-failed"
  | "no-daemon"
  | "service"
  | "usage"
  | "internal";

export interface RefusalData {
  code: RefusalCode;
  next: string;
}

/** An error meant for the person: `message` names the cause, and `next` what to do about it. */
export class Refusal extends Error implements RefusalData {
  readonly code: RefusalCode;
  readonly next: string;

  constructor(code: RefusalCode, message: string, next: string) {
    super(message);
    this.code = code;
    this.next = next;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error ? String(error.code) : undefined;
}
