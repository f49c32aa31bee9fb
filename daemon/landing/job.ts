import { messageOf } from "../../shared/errors.ts";
import type { Errand } from "../runner/lend.ts";
import type { Parts } from "../runner/parts.ts";
import type { Runner } from "../runner/runner.ts";
import { scrub } from "../runner/scrub.ts";

export type LandingParts = Parts & { runner: Runner };

/** One piece of work on a target, and where it says what it is doing. */
export interface Job extends Errand {
  say(text: string): void;
}

/** An error or a program's words, as a sentence that may be shown anywhere. */
export function sentenceOf({ config, paths }: Parts, root: string, cause: unknown): string {
  return scrub(messageOf(cause), config.current, paths, root).replace(/(?<![.?!])$/, ".");
}
