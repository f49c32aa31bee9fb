import { History, Undo2 } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Point, Task } from "../../../../shared/task.ts";
import { clockTime, oneLine, short, turnEnding } from "../../../words.ts";
import { Diff } from "../diff/diff.tsx";
import { call } from "../link/daemon.ts";
import { useAnswer } from "../state/answer.ts";
import { useKeys } from "../state/keys.ts";
import { now } from "../state/queue.ts";
import { visible } from "../text/sentence.tsx";
import { Button } from "../ui/button.tsx";
import { Empty, Pending } from "../ui/notice.tsx";
import { Segments } from "../ui/segments.tsx";
import { toast } from "../ui/toasts.tsx";
import { can } from "./actions.tsx";
import { labelOf, Scrubber } from "./scrubber.tsx";

/** Where a point's own changes start. A checkpoint follows the point before it, and a turn spans its checkpoints. */
function startOf(points: Point[], index: number): Point | undefined {
  const isCheckpoint = points[index]?.kind === "checkpoint";
  return points.slice(0, index).findLast(({ kind }) => isCheckpoint || kind !== "checkpoint");
}

export function Timeline({ task }: { task: Task }) {
  // A checkpoint changes nothing in the task, so a running one is asked again as time passes.
  const tick = task.state === "running" && now.value;
  const { value: points, error } = useAnswer(() => call("task.timeline", { id: task.id }), [task, tick]);
  if (!points) return <Pending error={error} />;
  if (points.length > 0) return <Points task={task} points={points} />;
  return (
    <Empty icon={History} title="It has not started">
      <p>Each turn and checkpoint appears here, and you can go back to any of them.</p>
    </Empty>
  );
}

function Points({ task, points }: { task: Task; points: Point[] }) {
  /** Null follows the latest. */
  const [picked, setPicked] = useState<number | null>(null);
  const [isWhole, setWhole] = useState(false);
  const index = picked ?? points.length - 1;
  const pick = (at: number) => setPicked(at >= points.length - 1 ? null : Math.max(at, 0));
  useKeys({ h: () => pick(index - 1), l: () => pick(index + 1) });

  const point = points[index] as Point;
  const from = isWhole ? undefined : (startOf(points, index) ?? point).name;
  async function rewind() {
    await call("task.rewind", { id: task.id, to: point.name });
    setPicked(null);
    toast(`A new commit took the files back to ${labelOf(point).toLowerCase()}. No point is lost.`);
  }
  return (
    <>
      <div class="timeline">
        <Scrubber points={points} index={index} pick={pick} />
        <div class="point">
          <div class="grow">
            <h2 class="dotted">
              <span>
                {labelOf(point)}
                {point.outcome === "cut" && <span class="tag warn">{turnEnding({ ...point, outcome: "cut" })}</span>}
              </span>
              <span class="muted">{clockTime(point.at)}</span>
              <span class="muted">{short(point.commit)}</span>
            </h2>
            <p class="muted clip">{visible(oneLine(point.summary)) || "\u00a0"}</p>
          </div>
          <Segments
            options={[
              [false, "This step"],
              [true, "Since the base"],
            ]}
            chosen={isWhole}
            choose={setWhole}
          />
          {can(task, "rewind") && point.commit !== task.head && (
            <Button
              icon={Undo2}
              label="Rewind to here"
              hint="Add a commit with the files of this point, and park the task"
              run={rewind}
            />
          )}
        </div>
      </div>
      <Diff task={task} range={{ from, to: point.name }} />
    </>
  );
}
