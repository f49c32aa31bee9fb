import { ArrowDown, ScrollText } from "lucide-preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Virtualizer, type VirtualizerHandle } from "virtua";
import type { Task } from "../../../../shared/task.ts";
import { count } from "../../../words.ts";
import { Empty, Pending } from "../ui/notice.tsx";
import { Pane } from "../ui/pane.tsx";
import { Entry } from "./entry.tsx";
import { Unfolded } from "./fold.tsx";
import { useTranscript } from "./follow.ts";
import type { Row } from "./rows.ts";

/** This near to the end, the person counts as following it. */
const NEAR_PX = 40;

export function Transcript({ task }: { task: Task }) {
  const { transcript, error, isReaching, reachFar } = useTranscript(task.id);
  if (!transcript) return <Pending error={error} />;
  const { rows, skipped, reach } = transcript;
  if (rows.length === 0 && skipped === 0) {
    return (
      <Empty icon={ScrollText} title="Nothing has happened yet">
        <p>What the agent says and does appears here as it works.</p>
      </Empty>
    );
  }
  const earlier = count(skipped, "earlier event");
  return (
    <>
      {skipped > 0 && (
        <p class="earlier">
          {reach === "recent" ? (
            <button type="button" class="button quiet" aria-busy={isReaching} onClick={reachFar}>
              Show {earlier}
            </button>
          ) : (
            <>
              For {earlier}: <code>xonectl log {task.id}</code>
            </>
          )}
        </p>
      )}
      <Scroller rows={rows} isLive={task.state === "running"} />
    </>
  );
}

function Scroller({ rows, isLive }: { rows: Row[]; isLive: boolean }) {
  const list = useRef<VirtualizerHandle>(null);
  const [unfolded] = useState(() => new Set<number>());
  const [follows, setFollows] = useState(true);
  const last = useRef({ offset: 0, seq: rows[0]?.seq });
  // Rows that come in at the top must not move those that are being read.
  const shift = last.current.seq !== rows[0]?.seq;
  last.current.seq = rows[0]?.seq;

  useLayoutEffect(() => {
    if (follows) list.current?.scrollToIndex(rows.length - 1, { align: "end", offset: NEAR_PX });
  }, [rows, follows]);

  function onScroll(offset: number) {
    const { scrollSize = 0, viewportSize = 0 } = list.current ?? {};
    const isAtEnd = offset + viewportSize >= scrollSize - NEAR_PX;
    // The end also moves away when rows arrive, which is not the person leaving it.
    if (isAtEnd || offset < last.current.offset) setFollows(isAtEnd);
    last.current.offset = offset;
  }

  return (
    <div class="transcript">
      <Pane label="Transcript">
        <Unfolded.Provider value={unfolded}>
          <Virtualizer ref={list} data={rows} shift={shift} bufferSize={600} onScroll={onScroll}>
            {(row) => (
              <div class={`entry is-${row.type}`} key={`${row.seq} ${row.part}`}>
                <Entry row={row} isLive={isLive} />
              </div>
            )}
          </Virtualizer>
        </Unfolded.Provider>
      </Pane>
      {!follows && (
        <button type="button" class="button latest" onClick={() => setFollows(true)}>
          <ArrowDown /> Latest
        </button>
      )}
    </div>
  );
}
