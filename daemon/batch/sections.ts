import { Mistake } from "./mistake.ts";
import { isOption } from "./options.ts";
import type { Line, Token } from "./outline.ts";

export interface Section {
  line: number;
  title: string;
  ticked: boolean;
  /** The number that a numbered list or heading gives it. */
  ordinal: number | null;
  body: Line[];
  /** The options of a group that starts with this task, from the heading above it. */
  group?: Line[];
}

const BOX = /^\[\s*([x✓✔]?)\s*\](?:\s+|$)/i;
const MARKER = /^\s*(?:[-*+]|(\d+)[.)])(?:\s+|$)/;

export const rangeOf = ({ map }: Token): [number, number] => map ?? [0, 0];

export function underHeadings(starts: Token[], tokens: Token[], lines: Line[]): Section[] {
  const wanted = new Set(starts);
  const bounds = tokens.flatMap((token, at) =>
    wanted.has(token) || (token.markup === "#" && token.nesting === 1 && token.level === 0)
      ? { token, title: tokens[at + 1]?.content ?? "" }
      : [],
  );
  const sections: Section[] = [];
  let group: Line[] | undefined;
  for (const [index, { token, title }] of bounds.entries()) {
    const [from, to] = rangeOf(token);
    const next = bounds[index + 1];
    const body = lines.slice(to, next && rangeOf(next.token)[0]);
    const ordinal = /^(\d+)[.)]\s/.exec(title)?.[1];
    if (wanted.has(token)) {
      sections.push({ ...sectionOf(from + 1, title, ordinal, body), group });
      group = undefined;
    } else if (sections.length > 0 && next && body.some(isOption)) group = body;
    // With only prose below it, a `#` heading may be a comment in a command, so it stays in the task.
    else if (body.some(({ text }) => text.trim())) sections.at(-1)?.body.push(...lines.slice(from, to), ...body);
  }
  return sections;
}

export function inList(tokens: Token[], lines: Line[]): Section[] {
  const sections: Section[] = [];
  let group: Line[] | undefined;
  for (const token of tokens) {
    if (token.type === "list_item_open" && token.level === 1) {
      sections.push({ ...inItem(token, lines), group: group?.length ? group : undefined });
      group = undefined;
    } else if (token.level === 0 && sections.length > 0 && token.type === "heading_open") group ??= [];
    else if (token.level === 0 && sections.length > 0 && token.type === "paragraph_open") {
      const options = lines.slice(...rangeOf(token)).filter(isOption);
      if (group) group.push(...options);
      else if (options[0]) {
        const next = "Indent it under its task, or put a # heading above it for the tasks below.";
        throw new Mistake(options[0].number, "This option stands outside the list, and belongs to no task.", next);
      }
    }
  }
  return sections;
}

function inItem(item: Token, lines: Line[]): Section {
  const [first, ...rest] = lines.slice(...rangeOf(item));
  const [marker = "", ordinal] = MARKER.exec(first?.text ?? "") ?? [];
  const indent = new RegExp(`^(?: {0,3}\\t| {1,${marker.length}})`);
  const body = rest.map((line) => ({ ...line, text: line.text.replace(indent, "") }));
  return sectionOf(first?.number ?? 1, first?.text.slice(marker.length) ?? "", ordinal, body);
}

function sectionOf(line: number, heading: string, ordinal: string | undefined, body: Line[]): Section {
  const title = heading.replace(BOX, "").trim();
  const ticked = Boolean(BOX.exec(heading)?.[1]) || /^~~[^~]+~~$/.test(title);
  return { line, title, ticked, ordinal: ordinal === undefined ? null : Number(ordinal), body };
}
