import { harmless } from "../../harmless.ts";

/** What views build and screens print. Arrays are joined, and `false` and `null` stand for nothing. */
export type Text = string | false | null | Styled | Text[];

interface Styled {
  /** SGR parameters. Only this file makes them, so no string in a `Text` can carry a style of its own. */
  codes: string;
  text: Text;
}

export interface Span extends Styled {
  text: string;
}

export type Style = (text: Text) => Text;

const style =
  (codes: string): Style =>
  (text) => ({ codes, text });

export const plain: Style = (text) => text;
export const bold = style("1");
export const dim = style("2");
export const red = style("31");
export const green = style("32");
export const yellow = style("33");
export const cyan = style("36");

export const line = (...parts: Text[]): Text => [parts, "\n"];

export function joined(parts: Text[], separator: Text): Text {
  return parts.filter(Boolean).map((part, index) => [index > 0 && separator, part]);
}

/** Flattens a text. Everything that is measured or printed passes through here and is made harmless. */
export function spansOf(text: Text, codes = "", spans: Span[] = []): Span[] {
  if (!text) return spans;
  if (typeof text === "string") {
    const last = spans.at(-1);
    if (last?.codes === codes) last.text += harmless(text);
    else spans.push({ codes, text: harmless(text) });
  } else if (Array.isArray(text)) {
    for (const part of text) spansOf(part, codes, spans);
  } else {
    spansOf(text.text, codes ? `${codes};${text.codes}` : text.codes, spans);
  }
  return spans;
}

export function paint(text: Text, colour: boolean): string {
  return spansOf(text)
    .map(({ codes, text }) => (colour && codes ? `\x1b[${codes}m${text}\x1b[0m` : text))
    .join("");
}
