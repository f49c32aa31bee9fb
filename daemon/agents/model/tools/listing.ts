import { MAX_BYTES, MAX_LINES } from "./tool.ts";

const WIDTH = 400;

/** As many of `lines` as one result holds. `more` says that `lines` is itself only a beginning. */
export function firstLines(lines: string[], more = false): string {
  const shown: string[] = [];
  let room = MAX_BYTES;
  for (const line of lines.slice(0, MAX_LINES)) {
    const clipped = line.length > WIDTH ? `${line.slice(0, WIDTH)}…` : line;
    room -= Buffer.byteLength(clipped) + 1;
    if (room < 0) break;
    shown.push(clipped);
  }
  if (more || shown.length < lines.length) shown.push("(There is more. Narrow the search to see it.)");
  return shown.join("\n");
}
