import { Refusal } from "../../shared/errors.ts";
import { minuteOfDay } from "../config/clock.ts";
import { Duration } from "../config/duration.ts";

const FORMS = 'Write a time such as "23:00", "11pm", "tomorrow 7:30", "2031-03-09 23:00" or "in 2h".';
const DATE_AND_TIME = /^(?:(today|tomorrow|\d{4}-\d\d-\d\d)(?:\s+at\s+|\s+|t|$))?(.*)$/s;
const WITH_OFFSET = /^\d{4}-\d\d-\d\dt\d\d:\d\d(:\d\d(\.\d+)?)?(z|[+-]\d\d:\d\d)$/;
const FURTHEST_MS = 3660 * 86_400_000;

/** When a task may start, from a person's words, in the daemon's time zone. A time alone is its next occurrence. */
export function readTime(written: string, now: Date): Date {
  const time = interpret(written.trim().toLowerCase(), now);
  const refuse = (why: string) => new Refusal("invalid", `The time "${written}" ${why}.`, FORMS);
  if (!time || Number.isNaN(time.getTime())) throw refuse("cannot be read");
  if (time.getTime() < now.getTime() - 60_000) throw refuse("is in the past");
  if (time.getTime() > now.getTime() + FURTHEST_MS) throw refuse("is more than ten years away");
  return time;
}

function interpret(text: string, now: Date): Date | null {
  if (text === "now") return now;
  const delay = Duration.safeParse(/^(?:in\s|\+)(.*)/.exec(text)?.[1]);
  if (delay.success) return new Date(now.getTime() + delay.data);

  const [, day, clock = ""] = DATE_AND_TIME.exec(text) ?? [];
  const date = day === undefined || day === "today" ? now : day === "tomorrow" ? at(now, 0, 1) : dateOf(day);
  if (date && WITH_OFFSET.test(text)) return new Date(text.toUpperCase());
  const minute = clock === "" && day !== undefined ? 0 : minuteOfDay(clock);
  if (date === null || minute === null) return null;
  const thisMinute = minute === now.getHours() * 60 + now.getMinutes();
  return day !== undefined || thisMinute ? at(date, minute) : nextAt(now, minute);
}

/** Null for a day that the calendar lacks, which `Date` would take for one in the next month. */
function dateOf(day: string): Date | null {
  const date = new Date(`${day}T12:00`);
  return date.getDate() === Number(day.slice(8)) ? date : null;
}

/** By the calendar, so that a day with a change of clocks still counts as one. */
const at = (day: Date, minute: number, daysLater = 0) =>
  new Date(day.getFullYear(), day.getMonth(), day.getDate() + daysLater, 0, minute);

const nextAt = (now: Date, minute: number) => at(now, minute, at(now, minute) > now ? 0 : 1);

/** When the working hours next begin; null during them. */
export function closedUntil({ from, to }: { from: number; to: number }, now: Date): Date | null {
  const minute = now.getHours() * 60 + now.getMinutes();
  const isOpen = from < to ? minute >= from && minute < to : minute >= from || minute < to;
  return isOpen ? null : nextAt(now, from);
}
