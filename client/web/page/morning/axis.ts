import type { Extent } from "../../../report.ts";

const MINUTE = 60_000;
const DAY = 1440 * MINUTE;
const STEPS = [1 / 60, 1 / 30, 1 / 12, 0.25, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720, 1440].map(
  (minutes) => minutes * MINUTE,
);
const MOST_TICKS = 5;
/** A tick further along would have no room for its label. */
const LABELLED = 0.85;

export interface Axis {
  /** Where a time falls, from 0 to 1. */
  place(at: string | number): number;
  ticks: { at: number; label: string }[];
}

export function axisOf({ from, to }: Extent): Axis {
  const start = Date.parse(from);
  // The margin shows that a task which parked last did park.
  const length = Math.max(Date.parse(to) - start, 1000) * 1.04;

  const step = STEPS.find((ms) => length / ms <= MOST_TICKS) ?? Math.ceil(length / MOST_TICKS / DAY) * DAY;
  const offset = new Date(start).getTimezoneOffset() * MINUTE;
  const ticks = [];
  for (let at = Math.ceil((start - offset) / step) * step + offset; at < start + length * LABELLED; at += step) {
    const date = new Date(at);
    ticks.push({
      at,
      label:
        step >= DAY / 2 && date.getHours() < 6
          ? date.toDateString().slice(4, 10)
          : date.toTimeString().slice(0, step < MINUTE ? 8 : 5),
    });
  }
  return { ticks, place: (at) => Math.min(Math.max((new Date(at).getTime() - start) / length, 0), 1) };
}
