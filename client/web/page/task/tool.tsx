import { FileText, LoaderCircle, type LucideIcon, Pencil, Search, Terminal, Wrench } from "lucide-preact";
import { oneLine } from "../../../words.ts";
import { CodeBlock } from "../text/highlight.tsx";
import { visible } from "../text/sentence.tsx";
import { Fold } from "./fold.tsx";
import { printed } from "./results.tsx";
import type { Of } from "./rows.ts";

const ICONS: [RegExp, LucideIcon][] = [
  [/^read/i, FileText],
  [/^(write|edit)/i, Pencil],
  [/^(bash|execute)/i, Terminal],
  [/^(grep|glob|find|list|ls|search)/i, Search],
];

/** A longer title may not fit on its line. */
const SHORT_TITLE = 40;

interface Props {
  call: Of<"tool-call">;
  result?: Of<"tool-result">;
  isLive: boolean;
}

export function ToolCall({ call, result, isLive }: Props) {
  const { tool, title, preview } = call;
  const Icon = ICONS.find(([name]) => name.test(tool))?.[1] ?? Wrench;
  const summary = (
    <>
      {!result && isLive ? <LoaderCircle class="spin" /> : <Icon />}
      <span class="tool">{visible(tool)}</span>
      <span class="clip mono">{visible(oneLine(title.slice(0, 300)))}</span>
      {result?.ok === false && <span class="tag bad">Failed</span>}
    </>
  );
  return (
    <Fold id={call.seq} summary={summary}>
      {title.length > SHORT_TITLE && <pre class="block">{visible(title)}</pre>}
      {preview && <CodeBlock code={visible(preview.trimEnd())} language="diff" />}
      <pre class="block muted">{result ? printed(result.text.trimEnd()) || "No output" : "No result yet"}</pre>
    </Fold>
  );
}
