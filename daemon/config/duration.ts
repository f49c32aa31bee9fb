import * as z from "zod";

const UNIT_MS: Record<string, number> = { d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000, ms: 1 };
const PART = /(\d+(?:\.\d+)?)\s*(ms|[dhms])(?:(?<=d)ays?|(?<=h)(?:ou)?rs?|(?<=m)in(?:ute)?s?|(?<=s)ec(?:ond)?s?)?\s*/gi;
const HINT = 'Write a duration with its unit, such as "90s", "10m" or "1h30m"';

/** A duration as people write it, in milliseconds. */
export const Duration = z.string(HINT).transform((text, context) => {
  let ms = 0;
  const rest = text.trim().replace(PART, (_, amount: string, unit: string) => {
    ms += Number(amount) * (UNIT_MS[unit.toLowerCase()] ?? 0);
    return "";
  });
  if (rest !== "" || ms < 1) context.addIssue({ code: "custom", message: HINT });
  return Math.round(ms);
});

/** The inverse, for messages: 5400000 gives "1h30m". */
export function formatDuration(ms: number): string {
  let rest = ms;
  let text = "";
  for (const [unit, size] of Object.entries(UNIT_MS)) {
    if (rest >= size) text += `${Math.floor(rest / size)}${unit}`;
    rest %= size;
  }
  return text || "0s";
}
