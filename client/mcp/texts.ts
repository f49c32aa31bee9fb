import type { TaskEvent } from "../../shared/events.ts";
import type { Result } from "../../shared/methods.ts";
import { clip, fitting, ROOM } from "./fit.ts";
import { lineOf } from "./tasks.ts";

/** The list of files and then the patch, as one text that is read by `offset`. */
export function patchOf({ files, patch, encoding }: Result<"task.diff">, offset: number): string {
  if (files.length === 0) return "The task has changed nothing.";
  const list = files.map(({ status, path, additions, deletions }) => `${status} ${path} +${additions} -${deletions}\n`);
  const whole = `${list.join("")}\n${Buffer.from(patch, encoding)}`;
  if (offset >= whole.length) return `[The diff ends at offset ${whole.length}.]`;
  const end = offset + ROOM;
  return (
    whole.slice(offset, end) +
    (end < whole.length ? `\n[Of ${whole.length} characters. Go on with offset ${end}.]` : "")
  );
}

/** A transcript as text. `fromEnd` keeps the last that fits, and not the first. */
export function logOf({ events, more }: Result<"task.log">, fromEnd: boolean): string {
  const entries = events.map((event) => [event.seq, entryOf(event)] as const);
  const shown = fromEnd ? fitting(entries.toReversed(), ROOM).reverse() : fitting(entries, ROOM);
  const [first, last] = [shown[0]?.[0], shown.at(-1)?.[0]];
  if (first === undefined) return "[There are no such events.]";
  const rest = more || last !== events.at(-1)?.seq ? ` Go on with after ${last}.` : "";
  return `${shown
    .map(([, text]) => text)
    .join("")
    .trim()}\n[Events ${first} to ${last}.${rest}]`;
}

function entryOf(event: TaskEvent): string {
  const entry = (text: string) => `\n[${"by" in event && event.by ? "judge " : ""}${event.type}] ${clip(text, 600)}\n`;
  switch (event.type) {
    case "text":
    case "output":
      return clip(event.text, ROOM / 2);
    case "tool-call":
      return entry(`${event.tool} ${event.title}`);
    case "tool-result":
      return event.ok ? "" : entry(event.text);
    case "feedback":
    case "notice":
      return entry(event.text);
    case "state":
      return entry(
        [event.state, event.reason?.message, ...event.caveats.map(({ code }) => code)].filter(Boolean).join(": "),
      );
    case "turn-start":
      return entry(`${event.turn}, ${event.purpose}`);
    case "turn-end":
      return entry([event.outcome, event.detail].filter(Boolean).join(": "));
    case "check":
      return entry(`${event.trial ? `(${event.trial}) ` : ""}${lineOf(event)}`);
    case "verdict":
      return entry(`${event.verdict ?? "none"}: ${event.summary}`);
    default:
      return "";
  }
}
