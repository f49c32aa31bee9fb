import { type Span, spansOf, type Text } from "./text.ts";

// Latin, Greek and Cyrillic letters, common punctuation, and the symbols that the views use.
const ALL_NARROW = /^[ -~\u00b0-\u02ff\u0370-\u0482\u2010-\u2027→─│✓✗●]*$/;
// Kana, Han, Hangul and their punctuation.
const WIDE = /[\u3001\u3002\u3041-\u3096\u30a0-\u30ff\u4e00-\u9fff\uac00-\ud7a3\uff01-\uff60]/g;

/** The width of a text in which every character stands alone and has a known width; null for any other. */
export function plainColumnsOf(text: string): number | null {
  const narrowed = text.replace(WIDE, "  ");
  return ALL_NARROW.test(narrowed) ? narrowed.length : null;
}

/** How many columns a harmless line takes. The first use of string-width takes longer than all the rest of a call. */
export function columnsOf(text: string): number {
  return plainColumnsOf(text) ?? (require("string-width") as typeof import("string-width")).default(text);
}

export function widthOf(text: Text): number {
  return spansOf(text).reduce((sum, span) => sum + columnsOf(span.text), 0);
}

/** Cuts one line of text to `width` columns, between characters, and marks the cut. */
export function truncate(text: Text, width: number): Text {
  if (width === Infinity || widthOf(text) <= width) return text;
  const kept: Span[] = [];
  let room = width - 1;
  for (const span of spansOf(text)) {
    const start = startOf(span.text, room);
    const whole = start === span.text;
    kept.push({ ...span, text: whole ? start : `${start.trimEnd()}…` });
    if (!whole) break;
    room -= columnsOf(start);
  }
  return kept;
}

function startOf(text: string, width: number): string {
  let start = "";
  let room = width;
  for (const character of plainColumnsOf(text) === null ? graphemesOf(text) : text) {
    room -= columnsOf(character);
    if (room < 0) break;
    start += character;
  }
  return start;
}

function* graphemesOf(text: string): Generator<string> {
  for (const { segment } of new Intl.Segmenter().segment(text)) yield segment;
}
