import { Cron } from "croner";
import { messageOf, Refusal } from "../../shared/errors.ts";

const FORMS = 'Write minute, hour, day, month and weekday, such as "0 3 * * 1-5", or one such as "@daily".';

/** The proper name of a time zone, or of the daemon's own. */
export function zoneOf(written?: string): string {
  try {
    return new Intl.DateTimeFormat("en", { timeZone: written?.trim() }).resolvedOptions().timeZone ?? "UTC";
  } catch {
    throw new Refusal("invalid", `"${written}" is not a time zone.`, "Write one such as Europe/Paris or UTC.");
  }
}

/**
 * The first run later than `after`; null if there is none. As in cron, a set time that a change of clocks skips runs
 * right after the change, and one that it repeats runs once.
 */
export function nextRun({ cron, tz }: { cron: string; tz: string }, after: Date): string | null {
  const options = { timezone: tz, mode: "5-or-6-parts", fixedTimeRule: "no-wildcard" } as const;
  return new Cron(cron, options).nextRun(after)?.toISOString() ?? null;
}

/** Refuses an expression that cannot be read or never comes. */
export function firstRun(times: { cron: string; tz: string }, now: Date): string {
  const refusal = (why: string) => new Refusal("invalid", `The cron expression "${times.cron}" ${why}.`, FORMS);
  // The library would take a text with a colon for a single date.
  if (!/^(@\w+|([^ :]+ ){4,5}[^ :]+)$/.test(times.cron)) throw refusal("does not have five fields");
  let first: string | null;
  try {
    first = nextRun(times, now);
  } catch (error) {
    throw refusal(`cannot be read: ${messageOf(error).replace(/^Cron\w*: |\.$/g, "")}`);
  }
  if (first === null) throw refusal("matches no day");
  return first;
}
