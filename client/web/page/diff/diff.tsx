import { FileDiff as Icon } from "lucide-preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { Virtualizer, type VirtualizerHandle } from "virtua";
import type { Params } from "../../../../shared/methods.ts";
import type { Task } from "../../../../shared/task.ts";
import { count } from "../../../words.ts";
import { draftOf } from "../forms/draft.ts";
import { call } from "../link/daemon.ts";
import { useAnswer } from "../state/answer.ts";
import { focusSoon, useKeys } from "../state/keys.ts";
import { can } from "../task/actions.tsx";
import { Empty, Pending } from "../ui/notice.tsx";
import { Pane } from "../ui/pane.tsx";
import { FileHeading, FileList } from "./files.tsx";
import { DiffLine } from "./line.tsx";
import { type FileDiff, filesOf } from "./patch.ts";
import { type Row, rowsOf } from "./rows.ts";

type Range = Pick<Params<"task.diff">, "from" | "to" | "new">;

/** What the task changed within `range`, whose ends are by default its base and its head. */
export function Diff({ task, range }: { task: Task; range: Range }) {
  const { id, base, head } = task;
  async function read() {
    const diff = await call("task.diff", { id, ...range });
    return { sides: { from: diff.from ?? "", to: diff.to ?? "" }, files: filesOf(diff) };
  }
  const { value, error } = useAnswer(read, [range.from ?? base, range.to ?? head, range.new]);
  if (!value) return <Pending error={error} />;
  if (value.files.length > 0) return <Files key={`${value.sides.from} ${value.sides.to}`} task={task} {...value} />;
  if (range.to)
    return <Empty icon={Icon} title={range.to === "0" ? "This is where the task started" : "Nothing changed here"} />;
  return (
    <Empty icon={Icon} title="No changes">
      <p>
        {task.state === "running"
          ? "A turn's work appears when it ends. Its checkpoints are on the timeline."
          : "The branch is the same as its base."}
      </p>
    </Empty>
  );
}

function Files({ task, files, sides }: { task: Task; files: FileDiff[]; sides: { from: string; to: string } }) {
  const list = useRef<VirtualizerHandle>(null);
  const [turned, setTurned] = useState<ReadonlySet<string>>(new Set());
  const rows = useMemo(() => rowsOf(files, turned), [turned]);
  const [current, setCurrent] = useState(files[0]?.path);
  const [cursor, setCursor] = useState<number | null>(null);
  const comments = can(task, "feedback") ? draftOf(task).comments : null;

  const rowAt = (pixels: number) => list.current?.findItemIndex(list.current.scrollOffset + pixels) ?? 0;
  const top = () => rowAt(1);
  const headingOf = (path: string) => rows.findIndex(({ file }) => file.path === path);
  function reach(at: number, align: "start" | "nearest") {
    if (at < 0) return;
    setCursor(at);
    list.current?.scrollToIndex(at, { align });
    focusSoon(`#row-${at}`);
  }
  const step = (by: 1 | -1, types: Row["type"][]) => () => {
    let at = (cursor ?? top()) + by;
    while (rows[at] && !types.includes((rows[at] as Row).type)) at += by;
    if (rows[at]) reach(at, types.includes("line") ? "nearest" : "start");
  };
  const stops: Row["type"][] = comments ? ["file", "line"] : ["file"];
  useKeys({ j: step(1, stops), k: step(-1, stops), "]": step(1, ["file"]), "[": step(-1, ["file"]) });

  function draw(row: Row, at: number) {
    const { path } = row.file;
    if (row.type === "line") return <DiffLine row={row} at={at} sides={sides} comments={comments} />;
    if (row.type !== "file")
      return <p class="gap">{row.type === "note" ? row.text : count(row.lines, "unchanged line")}</p>;
    const turn = () =>
      setTurned(new Set(turned.has(path) ? [...turned].filter((other) => other !== path) : [...turned, path]));
    return <FileHeading {...row} at={at} turn={turn} />;
  }
  function noteScroll() {
    const isInSight = cursor !== null && cursor >= top() && cursor <= rowAt(list.current?.viewportSize ?? 0);
    setCurrent(rows[isInSight ? cursor : top()]?.file.path);
  }
  function noteFocus({ target }: Event) {
    const at = (target as Element).id.match(/-(\d+)$/)?.[1];
    setCursor(at ? Number(at) : null);
    if (at) setCurrent(rows[Number(at)]?.file.path);
  }
  return (
    <div class="diff">
      <FileList files={files} current={current} jump={(path) => reach(headingOf(path), "start")}>
        {comments && <p class="hint">Click a line's number to comment.</p>}
      </FileList>
      <Pane label="Diff" onFocusIn={noteFocus}>
        <Virtualizer
          ref={list}
          data={rows}
          bufferSize={400}
          keepMounted={cursor !== null && cursor < rows.length ? [cursor] : []}
          onScroll={noteScroll}
        >
          {draw}
        </Virtualizer>
      </Pane>
    </div>
  );
}
