import type { Signal } from "@preact/signals";
import { MessageSquarePlus, Trash2 } from "lucide-preact";
import { memo } from "preact/compat";
import { count } from "../../../words.ts";
import { focusSoon, isSubmit } from "../state/keys.ts";
import { Tokens } from "../text/highlight.tsx";
import { IconButton } from "../ui/icon-button.tsx";
import { LONGEST_LINE, tokensOf } from "./colour.ts";
import { type Comment, placeOf, whereIs } from "./comments.ts";
import type { Line } from "./patch.ts";
import type { Row } from "./rows.ts";

const SIGNS = { added: "+", removed: "−", same: " " };

interface Props {
  row: Extract<Row, { type: "line" }>;
  /** Its place in the list. */
  at: number;
  /** The commits that the diff lies between. */
  sides: { from: string; to: string };
  /** Null where no comment can be made. */
  comments: Signal<Record<string, Comment>> | null;
}

export const DiffLine = memo(({ row: { file, hunk, index }, at, sides, comments }: Props) => {
  const { path } = file;
  const line = hunk[index] as Line;
  const place = placeOf(path, line);
  const comment = comments?.value[place];
  const label = `Comment on ${line.kind === "removed" ? "removed " : ""}line ${line.new ?? line.old} of ${path}`;

  function write(text: string | null) {
    if (!comments) return;
    const { [place]: _, ...others } = comments.value;
    const where =
      line.new === null
        ? { path: file.from ?? path, line: line.old ?? 0, commit: sides.from }
        : { path, line: line.new, commit: sides.to };
    comments.value = text === null ? others : { ...comments.value, [place]: { ...where, text } };
  }
  function begin() {
    write(comment?.text ?? "");
    focusSoon(`#comment-${at}`);
  }
  function end(text: string | null) {
    write(text?.trim() ? text : null);
    focusSoon(`#row-${at}`);
  }
  return (
    <>
      <div class={`line ${line.kind}`}>
        <span class="number">{line.old}</span>
        <span class="number">{line.new}</span>
        <span class="sign">{SIGNS[line.kind]}</span>
        <span class="code">
          <Tokens tokens={tokensOf(path, hunk, index)} />
          {line.text.length > LONGEST_LINE && <em>… {count(line.text.length - LONGEST_LINE, "more character")}</em>}
          {line.isUnended && <em>No newline at the end</em>}
        </span>
        {comments && (
          <button type="button" class="remark" id={`row-${at}`} tabIndex={-1} aria-label={label} onClick={begin}>
            <MessageSquarePlus />
          </button>
        )}
      </div>
      {comment && (
        <div class="comment">
          <textarea
            id={`comment-${at}`}
            aria-label={`Comment on ${whereIs(comment)}`}
            placeholder="What should change here? It is sent with your next message."
            value={comment.text}
            onInput={(event) => write(event.currentTarget.value)}
            onKeyDown={(event) => (event.key === "Escape" || isSubmit(event)) && end(event.currentTarget.value)}
          />
          <IconButton icon={Trash2} label="Remove the comment" run={() => end(null)} />
        </div>
      )}
    </>
  );
});
