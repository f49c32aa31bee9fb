import type { StackEntry } from "./landing.ts";

/** "3, 4 and 7". Past `most`, the rest are counted. */
export function listed(items: (string | number)[], most = 20): string {
  const shown = items.length > most ? [...items.slice(0, most - 1), `${items.length - most + 1} more`] : items;
  return shown.length < 2 ? shown.join("") : `${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}`;
}

/** Why a task is not in its stack; null if it is, or may be. The daemon and its clients say it alike. */
export function whyOut({ id, status, with: others, files, check }: StackEntry, target: string): string | null {
  const other = others.length > 0 ? listed(others) : `the tip of ${target}`;
  if (status === "conflict") return `${id} conflicts with ${other} in ${listed(files, 5)}.`;
  if (status === "after") return `${id} comes after ${other}, which must land first.`;
  if (status === "edited") return `${id} has commits of yours that the gate has not seen.`;
  if (status !== "fails") return null;
  const where = others.length > 0 ? `passes alone and fails with ${other}` : `fails on ${other}`;
  const tests = check?.tests?.failures.length ? ` (${listed(check.tests.failures, 3)})` : "";
  return `${id} ${where}${check ? `: \`${check.command}\`${tests}` : ""}.`;
}
