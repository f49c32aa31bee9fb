import { bold, cyan, green, line, plain, red, type Style, type Text } from "../terminal/text.ts";

const STYLES: Record<string, Style> = { "+": green, "-": red, "@": cyan };

/** The style of a line within a hunk. */
export const changeStyle = (text: string): Style => STYLES[text.charAt(0)] ?? plain;

export function colouredPatch(patch: string): Text {
  // Only its place tells a file's "--- a/x" from a removed line that starts with two dashes.
  let inHeader = false;
  return patch
    .replace(/\n$/, "")
    .split("\n")
    .map((text) => {
      if (text.startsWith("diff --git ")) inHeader = true;
      if (text.startsWith("@@")) inHeader = false;
      return line(inHeader ? bold(text) : changeStyle(text)(text));
    });
}
