import { createHash } from "node:crypto";
import { hasEnded, type Sourced } from "../store/sources.ts";
import { type Item, titleKey } from "./items.ts";

const digest = (...parts: unknown[]) => createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 10);

/**
 * A task's source is `FILE#NAME-WORDS`: a digest of its title, project and branch, and one of its text. Both are kept
 * there because `edit` and `preflight` may change the task itself.
 */
export function sourceOf(file: string, { title, brief, options }: Item, project: string): string {
  const words = brief.slice(title.length).normalize().replace(/\s+/g, " ");
  return `${file}#${digest(titleKey(title), project, options.onto)}-${digest(words)}`;
}

export const nameOf = (source: string) => source.slice(0, source.lastIndexOf("-"));

/**
 * Tells which of the `earlier` tasks a source stands for. With other words it stands only for one that has not ended,
 * and then only if `editsAreKnown`.
 */
export function recogniser(earlier: Sourced[], editsAreKnown: boolean) {
  const same = new Map(earlier.map((task) => [task.source, task]));
  const open = new Map(earlier.filter((task) => !hasEnded(task)).map((task) => [nameOf(task.source), task]));
  return (source: string) => same.get(source) ?? (editsAreKnown ? open.get(nameOf(source)) : undefined);
}
