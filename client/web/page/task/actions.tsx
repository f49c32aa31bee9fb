import {
  Archive,
  ArchiveRestore,
  ArrowUpToLine,
  Check,
  GitMerge,
  Pencil,
  RotateCw,
  Square,
  Undo2,
} from "lucide-preact";
import type { Task } from "../../../../shared/task.ts";
import { openEdit } from "../forms/edit.tsx";
import { openLand } from "../forms/land.tsx";
import { openUndo } from "../forms/undo.tsx";
import { call, session } from "../link/daemon.ts";
import { Button } from "../ui/button.tsx";
import { toast } from "../ui/toasts.tsx";
import { type Offer, offersFor } from "./offers.ts";

export const can = (task: Task, offer: Offer) => !session.readOnly && offersFor(task).includes(offer);

async function discard(id: number): Promise<void> {
  await call("task.discard", { id });
  toast(`Task ${id} is discarded. Its branch stays, and you can restore it.`);
}

export function Actions({ task }: { task: Task }) {
  const { id, reason } = task;
  const first = () => call("task.move", { id, first: true }).then(() => toast(`Task ${id} is first in the queue.`));
  const accept = "Call it done by hand, with a caveat";
  return (
    <div class="actions">
      {can(task, "discard") && (
        <Button icon={Archive} label="Discard" hint="Set it aside. Its branch stays" run={() => discard(id)} />
      )}
      {can(task, "edit") && <Button icon={Pencil} label="Edit" run={() => openEdit(task)} />}
      {can(task, "move") && <Button icon={ArrowUpToLine} label="Move to front" run={first} />}
      {can(task, "stop") && (
        <Button icon={Square} label="Stop" hint="Park it, and commit its work" run={() => call("task.stop", { id })} />
      )}
      {can(task, "accept") && (
        <Button icon={Check} label="Accept" hint={accept} run={() => call("task.accept", { id })} />
      )}
      {can(task, "retry") && (
        <Button
          primary={reason?.code !== "question"}
          icon={RotateCw}
          label="Retry"
          run={() => call("task.retry", { id })}
        />
      )}
      {can(task, "land") && <Button primary icon={GitMerge} label="Land" run={() => openLand({ ids: [id] })} />}
      {can(task, "undo") && <Button icon={Undo2} label="Undo" run={() => openUndo(task)} />}
      {can(task, "restore") && (
        <Button primary icon={ArchiveRestore} label="Restore" run={() => call("task.restore", { id })} />
      )}
    </div>
  );
}

const WAIVERS = {
  "tests-changed": { label: "Allow the test changes", params: { allowTestChanges: true } },
  "base-failing": { label: "Allow the base's failures", params: { allowBaseFailures: true } },
};

/** The retry that lets through what the task is parked for, where there is one. */
export function Waiver({ task }: { task: Task }) {
  const code = task.reason?.code;
  if (!can(task, "retry") || (code !== "tests-changed" && code !== "base-failing")) return null;
  const { label, params } = WAIVERS[code];
  return (
    <Button label={label} hint="Retry. It gets a caveat" run={() => call("task.retry", { id: task.id, ...params })} />
  );
}
