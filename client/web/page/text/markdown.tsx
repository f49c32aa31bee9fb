import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { CodeBlock } from "./highlight.tsx";
import { visible } from "./sentence.tsx";

/** Longer text is shown plain, since some Markdown takes time that grows with the square of its length. */
const LONGEST = 20_000;

/** Markdown as elements. No string ever becomes markup: HTML stays text, and an image is only a link to it. */
export function Markdown({ text }: { text: string }) {
  return <div class="prose">{useMemo(() => parse(visible(text)), [text])}</div>;
}

function parse(text: string): ComponentChildren {
  const plain = <p class="sentence">{text}</p>;
  try {
    return text.length > LONGEST ? plain : all(Lexer.lex(text, { gfm: true, breaks: true }));
  } catch {
    // Nested too deep for the stack.
    return plain;
  }
}

const all = (tokens: Token[]) => tokens.map((token) => one(token as MarkedToken));

function one(token: MarkedToken): ComponentChildren {
  switch (token.type) {
    case "space":
    case "def":
      return null;
    case "paragraph":
      return <p>{all(token.tokens)}</p>;
    // Not a heading of the page, whose outline is xone's own.
    case "heading":
      return <p class="heading">{all(token.tokens)}</p>;
    case "blockquote":
      return <blockquote>{all(token.tokens)}</blockquote>;
    case "code":
      return <CodeBlock code={token.text} language={token.lang ?? ""} />;
    case "list":
      return token.ordered ? <ol start={token.start || 1}>{all(token.items)}</ol> : <ul>{all(token.items)}</ul>;
    case "list_item":
      return <li>{all(token.tokens)}</li>;
    case "table":
      return table(token);
    case "hr":
      return <hr />;
    case "br":
      return <br />;
    case "strong":
      return <strong>{all(token.tokens)}</strong>;
    case "em":
      return <em>{all(token.tokens)}</em>;
    case "del":
      return <del>{all(token.tokens)}</del>;
    case "codespan":
      return <code>{token.text}</code>;
    case "link":
      return link(token.href, all(token.tokens));
    case "image":
      return link(token.href, `Image: ${token.text || token.href}`);
    case "text":
      return token.tokens ? all(token.tokens) : token.text;
    case "escape":
      return token.text;
    case "html":
      return token.block ? <p class="sentence">{token.raw.trimEnd()}</p> : token.raw;
    default:
      return token.raw;
  }
}

function link(href: string, label: ComponentChildren): ComponentChildren {
  if (!/^https?:\/\//i.test(href)) return <span title={href}>{label}</span>;
  return (
    <a class="link" href={href} title={href} target="_blank" rel="noreferrer">
      {label}
    </a>
  );
}

function table({ header, rows }: Tokens.Table): ComponentChildren {
  const row = (cells: Tokens.TableCell[], Cell: "th" | "td") => (
    <tr>
      {cells.map(({ tokens }, at) => (
        <Cell key={at}>{all(tokens)}</Cell>
      ))}
    </tr>
  );
  return (
    <table>
      <thead>{row(header, "th")}</thead>
      <tbody>{rows.map((cells) => row(cells, "td"))}</tbody>
    </table>
  );
}
