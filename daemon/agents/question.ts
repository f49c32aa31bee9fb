const MARKER = /^[ \t]*[*_]*QUESTION[*_]*:[*_]*/gm;

/** What may follow a question's first line: the rest of it, or the choices that it offers. */
const CONTINUATION = /^\s|^$|^([-*•]|\(?\w[.)]|\d+[.)])\s|[?:]\s*$/;

/** The question that an agent's message ends with; null if it ends otherwise. */
export function questionIn(message: string): string | null {
  const marker = [...message.matchAll(MARKER)].at(-1);
  if (!marker) return null;
  const [first = "", ...rest] = message.slice(marker.index + marker[0].length).split(/\r?\n/);
  const opensBlock = /^\s*$|:\s*$/.test(first);
  if (!opensBlock && !rest.every((line) => CONTINUATION.test(line))) return null;
  return [first, ...rest].join("\n").trim() || null;
}
