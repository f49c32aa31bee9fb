import { stripVTControlCharacters } from "node:util";
import MarkdownIt from "markdown-it";
import { Mistake } from "./mistake.ts";
import { inList, rangeOf, type Section, underHeadings } from "./sections.ts";

export interface Line {
  /** From 1. */
  number: number;
  text: string;
  /** Outside code, quotes and comments. Only such a line can set an option. */
  isProse: boolean;
}

export interface Outline {
  /** What stands above the first task. */
  preamble: Line[];
  sections: Section[];
}

const markdown = new MarkdownIt("commonmark").disable(["inline", "reference"]);

export type Token = ReturnType<typeof markdown.parse>[number];

/** Divides a Markdown text into tasks: at each `##` heading or, without those, at each top-level list item. */
export function outlineOf(text: string): Outline {
  const texts = withoutFrontMatterFences(text.replace(/^\uFEFF/, "").split(/\r\n?|\n/)).map(withPlainMarker);
  const binary = texts.findIndex((text) => text.includes("\0"));
  if (binary >= 0) throw new Mistake(binary + 1, "It holds a NUL character.", "Save the file as plain text, in UTF-8.");
  const tokens = markdown.parse(texts.join("\n"), {});
  const lines = texts.map((text, index) => ({ number: index + 1, text, isProse: false }));
  markProse(tokens, lines);
  refuseHiddenTasks(tokens, lines);

  const headings = tokens.filter(({ type, level }) => type === "heading_open" && level === 0);
  const hashed = headings.filter(({ markup }) => markup === "##");
  // A single underlined heading is the title of a list.
  const underlined = headings.filter(({ markup }) => markup === "-");
  const starts = hashed.length > 0 || underlined.length < 2 ? hashed : underlined;
  const sections = starts.length > 0 ? underHeadings(starts, tokens, lines) : inList(tokens, lines);
  return { preamble: lines.slice(0, (sections[0]?.line ?? 1) - 1), sections };
}

/** Markdown would take the closing fence for the underline of a heading. */
function withoutFrontMatterFences(texts: string[]): string[] {
  const end = texts[0]?.trim() === "---" ? texts.findIndex((text, at) => at > 0 && text.trim() === "---") : -1;
  return texts.map((text, at) => (end > 0 && (at === 0 || at === end) ? "" : text));
}

/** A keyboard easily puts a no-break space after `#`, a word processor makes its own bullets, and a program colours. */
function withPlainMarker(text: string): string {
  const uncoloured = stripVTControlCharacters(text);
  const marked = /^(#+|[-*+•]|\d+[.)])\s/.test(uncoloured) ? uncoloured : text;
  return marked.replace(/^(#+|[-*+]|\d+[.)])\u00a0/, "$1 ").replace(/^•\s/, "- ");
}

function markProse(tokens: Token[], lines: Line[]): void {
  let quotes = 0;
  for (const token of tokens) {
    if (token.tag === "blockquote") quotes += token.nesting;
    // The text of an underlined heading counts, since `---` is as often meant as a rule below a paragraph.
    const isText = token.type === "paragraph_open" || (token.type === "heading_open" && token.markup === "-");
    if (isText && quotes === 0) for (const line of lines.slice(...rangeOf(token))) line.isProse = true;
  }
}

/** Each of these would silently make two tasks into one. */
function refuseHiddenTasks(tokens: Token[], lines: Line[]): void {
  const joined = lines.find(({ text, isProse }) => isProse && /^##[^#\s]/.test(text));
  if (joined) throw new Mistake(joined.number, "A heading needs a space after ##.", "Add the space.");
  for (const token of tokens) {
    const [from, to] = rangeOf(token);
    const heading = () => lines.slice(from + 1, to).find(({ text }) => text.startsWith("## "));
    const isOpen = token.type === "fence" && !lines[to - 1]?.text.trim().startsWith(token.markup);
    if (isOpen && token.level === 0 && lines.slice(from, to).some(({ text }) => /^(##|[-*+]|\d+\.) /.test(text))) {
      throw new Mistake(from + 1, "This code block is never closed.", `End it with a line of ${token.markup}`);
    }
    const isComment = token.content.trimStart().startsWith("<!--") && token.content.includes("-->");
    const hidden = token.type === "html_block" && !isComment && heading();
    if (hidden) {
      const next = "Close the HTML, and put an empty line after it.";
      throw new Mistake(hidden.number, `This heading is part of the HTML that starts on line ${from + 1}.`, next);
    }
  }
}
