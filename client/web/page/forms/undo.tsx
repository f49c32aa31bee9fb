import type { Task } from "../../../../shared/task.ts";
import { Dialog, openDialog } from "../ui/dialog.tsx";
import { callWithProgress, useLanding } from "./landing.tsx";

export const openUndo = (task: Task) => openDialog(<Undo task={task} />);

function Undo({ task: { id, target } }: { task: Task }) {
  const { handlers, footer } = useLanding(async (tell, close) => {
    await callWithProgress("task.undo", { id }, tell);
    close();
  });
  return (
    <Dialog title={`Undo task ${id}`}>
      <form class="fields" {...handlers}>
        <p class="whole">
          A new commit on <code>{target}</code> reverts it. The task is parked, and its work stays on its branch.
        </p>
        {footer(`Revert on ${target}`)}
      </form>
    </Dialog>
  );
}
