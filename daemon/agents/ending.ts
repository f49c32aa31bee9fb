import { KB } from "../../shared/limits.ts";

/** The JSON object that a message ends with, in a code fence or not. One further up may be a quotation. */
export function jsonAtEnd(message: string): unknown {
  const end = message
    .trimEnd()
    .replace(/`{3,}$/, "")
    .slice(-64 * KB);
  for (const { index } of [...end.matchAll(/\{\s*"/g)].slice(-200)) {
    try {
      return JSON.parse(end.slice(index));
    } catch {
      // It is inside the prose, or inside an object that is cut short.
    }
  }
  return undefined;
}
