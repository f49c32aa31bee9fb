import { common, createLowlight } from "lowlight";

const lowlight = createLowlight(common);
lowlight.registerAlias({ javascript: ["mjs", "cjs"], typescript: ["mts", "cts"], xml: ["vue", "svelte"] });

type Node = ReturnType<typeof lowlight.highlight>["children"][number];

export interface Token {
  text: string;
  kind?: string;
}

/** Past these a grammar can take long enough to freeze the page. */
const LONGEST_TEXT = 40_000;
const LONG_LINE = /^.{1000}/m;

/** The tokens of each line. `language` is a name or a file's extension. */
export function highlight(code: string, language: string): Token[][] {
  const isPlain = !lowlight.registered(language) || code.length > LONGEST_TEXT || LONG_LINE.test(code);
  if (isPlain) return code.split("\n").map((text) => [{ text }]);
  const lines: Token[][] = [[]];
  const walk = (node: Node, kind?: string) => {
    if (node.type === "element") {
      for (const child of node.children) walk(child, String(node.properties.className).split(",")[0]);
    } else if (node.type === "text") {
      for (const [at, text] of node.value.split("\n").entries()) {
        if (at > 0) lines.push([]);
        lines.at(-1)?.push({ text, kind });
      }
    }
  };
  for (const node of lowlight.highlight(language, code).children) walk(node);
  return lines;
}

export function Tokens({ tokens }: { tokens: Token[] }) {
  return tokens.map(({ text, kind }, at) =>
    kind ? (
      <span class={kind} key={at}>
        {text}
      </span>
    ) : (
      text
    ),
  );
}

export function CodeBlock({ code, language }: { code: string; language: string }) {
  return (
    <pre class="block">
      {highlight(code, language).map((tokens, at) => [at > 0 && "\n", <Tokens key={at} tokens={tokens} />])}
    </pre>
  );
}
