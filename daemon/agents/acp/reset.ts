const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;
const UNITS: Record<string, number> = { d: DAY, h: 60 * MINUTE, m: MINUTE, s: 1000 };
const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

const AMOUNT = /(\d+(?:\.\d+)?) ?(d(?:ays?)?|h(?:ours?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?)(?![a-z])/gi;
const SPAN = new RegExp(`(?:again|resets?|retry) (?:in|after) ((?:${AMOUNT.source},? ?(?:and )?)+)`, "i");
const CLOCK = new RegExp(
  `(?:again|resets?) (?:at |on )?(?:(?<month>${MONTHS.join("|")})\\w* (?<day>\\d+)\\w*,? (?:\\d{4},? )?(?:at )?)?` +
    "(?<hour>\\d\\d?)(?::(?<minute>\\d\\d))?\\s?(?<half>[ap])m(?: \\((?<zone>[\\w/+-]+)\\))?",
  "i",
);

/**
 * When a limit ends, read from words such as "try again in 2 hours 5 minutes", "try again at Jan 5th, 2027 3:10 PM" or
 * "resets 3pm (Europe/Paris)"; null if they do not say. A time with no zone is local. Times are in milliseconds since
 * the epoch.
 */
export function resetIn(words: string, now: number): number | null {
  const amounts = [...(words.match(SPAN)?.[1] ?? "").matchAll(AMOUNT)];
  if (amounts.length > 0) {
    const spans = amounts.map(([, amount, unit = ""]) => Number(amount) * (UNITS[unit.charAt(0).toLowerCase()] ?? 0));
    return now + Math.ceil(spans.reduce((sum, span) => sum + span));
  }
  const clock = words.match(CLOCK)?.groups;
  return clock ? nextShowing(clock, now) : null;
}

/** The end of the next minute in which a clock shows that time: the seconds were cut off. */
function nextShowing({ month, day, hour, minute = "0", half, zone }: Record<string, string | undefined>, now: number) {
  const offset = offsetOf(zone, now);
  if (offset === null) return null;
  const today = new Date(now + offset);
  const hours = (Number(hour) % 12) + (half?.toLowerCase() === "p" ? 12 : 0);
  const [year, monthIndex] = [
    today.getUTCFullYear(),
    month ? MONTHS.indexOf(month.toLowerCase()) : today.getUTCMonth(),
  ];
  const on = (year: number, date: number) => {
    const shown = Date.UTC(year, monthIndex, date, hours, Number(minute) + 1);
    return shown - (offsetOf(zone, shown - offset) ?? offset);
  };
  const date = day ? Number(day) : today.getUTCDate();
  const candidates = [on(year, date), day ? on(year + 1, date) : on(year, date + 1)];
  // A time that has only just passed means now, and not the same time tomorrow or next year.
  const reach = day ? 40 * DAY : DAY - 10 * MINUTE;
  return candidates.find((time) => time > now && time < now + reach) ?? null;
}

/** How far a zone's clocks are ahead of UTC at `time`; null if there is no such zone. */
function offsetOf(timeZone: string | undefined, time: number): number | null {
  try {
    const name = new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" }).format(time);
    const [, sign = "+", hours = "0", minutes = "0"] = name.match(/GMT([+-])(\d\d):(\d\d)/) ?? [];
    return (sign === "-" ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * MINUTE;
  } catch {
    return null;
  }
}
