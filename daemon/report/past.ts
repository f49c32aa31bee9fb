import { Refusal } from "../../shared/errors.ts";
import { Duration } from "../config/duration.ts";
import { readTime } from "../queue/time.ts";

const FORMS = 'Write a time such as "12h", "3d", "22:00", "yesterday 18:00" or "2027-01-05".';

/** A time that has passed, from a person's words, in the daemon's time zone. A time alone is its last occurrence. */
export function readPast(written: string, now: Date): string {
  const time = interpret(written.trim().toLowerCase(), now);
  if (!time) throw new Refusal("invalid", `The time "${written}" cannot be read.`, FORMS);
  if (time > now) throw new Refusal("invalid", `The time "${written}" is in the future.`, FORMS);
  return time.toISOString();
}

function interpret(text: string, now: Date): Date | null {
  if (text === "now") return now;
  const ago = Duration.safeParse(text.replace(/\s+ago$/, ""));
  if (ago.success) return new Date(Math.max(now.getTime() - ago.data, 0));

  // A past time is a coming one, seen from before it.
  const midnight = (daysAgo: number) => new Date(now.getFullYear(), now.getMonth(), now.getDate() - daysAgo);
  const [day] = /^\d{4}-\d\d-\d\d/.exec(text) ?? [];
  try {
    if (day) return readTime(text, new Date(Date.parse(day) - 2 * 86_400_000));
    if (text.startsWith("yesterday")) return readTime(text.replace("yesterday", "today"), midnight(1));
    if (/^(in\s|\+)/.test(text)) return readTime(text, now);
    const today = readTime(text, midnight(0));
    return today <= now || /^to/.test(text) ? today : readTime(text, midnight(1));
  } catch {
    return null;
  }
}
