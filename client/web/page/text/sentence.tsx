import { harmless } from "../../../harmless.ts";
import { pathOnOneLine } from "../../../words.ts";

/** Text as it is, with the characters that hide or reorder it spelled out. */
export const visible = (text: string) => harmless(text.replaceAll("\r\n", "\n"));

export const visiblePath = (path: string) => visible(pathOnOneLine(path));

/** A message of xone's, in which commands are set as code. */
export function Sentence({ text }: { text: string }) {
  const parts = visible(text).split(/`([^`\n]+)`|((?<=^|: )xonectl [^\n]{0,300}[^.\n]$)/m);
  return (
    <span class="sentence">
      {parts.map((part, at) => (at % 3 === 0 || !part ? part : <code key={at}>{part}</code>))}
    </span>
  );
}
