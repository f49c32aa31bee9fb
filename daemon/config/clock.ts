import * as z from "zod";

const CLOCK = /^(\d{1,2})(?:[:.](\d\d)(?::00)?)?\s*(?:([ap])\.?m\.?)?$/;
const WORDS: Record<string, string> = { midnight: "0:00", noon: "12:00", "24:00": "0:00" };

/** Minutes since midnight, from "23:00", "7.30" or "11pm". Null for anything else, such as "7", which may be either. */
export function minuteOfDay(written: string): number | null {
  const text = written.trim().toLowerCase();
  const [, hours, minutes, half] = CLOCK.exec(Object.hasOwn(WORDS, text) ? (WORDS[text] ?? "") : text) ?? [];
  const [hour, minute] = [Number(hours), Number(minutes ?? 0)];
  if (minute > 59) return null;
  if (half) return hour >= 1 && hour <= 12 ? ((hour % 12) + (half === "p" ? 12 : 0)) * 60 + minute : null;
  return minutes !== undefined && hour < 24 ? hour * 60 + minute : null;
}

const HINT = 'Write two different times of day, such as "22:00-07:00"';

/** A part of each day, in minutes since midnight. It may pass midnight. */
export const Hours = z.string(HINT).transform((text, context) => {
  const [from = null, to = null, ...more] = text.split(/[-–—]|\bto\b/).map(minuteOfDay);
  if (from !== null && to !== null && from !== to && more.length === 0) return { from, to };
  context.addIssue({ code: "custom", message: HINT });
  return z.NEVER;
});
