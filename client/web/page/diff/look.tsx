import { useEffect, useState } from "preact/hooks";
import type { Task } from "../../../../shared/task.ts";
import { call, session } from "../link/daemon.ts";
import { useAnswer } from "../state/answer.ts";
import { Segments } from "../ui/segments.tsx";
import { Diff } from "./diff.tsx";

/** The task's whole diff or, if it has changed since the person last looked, only that. */
export function Changes({ task }: { task: Task }) {
  const { id, head } = task;
  const [onlyNew, setOnlyNew] = useState(false);

  // Noted on the way out, so that what is new stays new while it is being read.
  useEffect(() => {
    if (session.readOnly || head === null) return;
    return () => void call("task.look", { id, commit: head }).catch(() => {});
  }, [head]);

  const { value } = useAnswer(() => call("task.diff", { id, new: true, stat: true }), [head]);
  const hasNew = value?.look !== undefined && value.files.length > 0;
  return (
    <>
      {hasNew && (
        <div class="since">
          <Segments
            options={[
              [false, "All changes"],
              [true, "Since you last looked"],
            ]}
            chosen={onlyNew}
            choose={setOnlyNew}
          />
        </div>
      )}
      <Diff task={task} range={hasNew && onlyNew ? { new: true } : {}} />
    </>
  );
}
