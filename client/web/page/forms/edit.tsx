import { useSignal } from "@preact/signals";
import { useState } from "preact/hooks";
import type { Task } from "../../../../shared/task.ts";
import { call } from "../link/daemon.ts";
import { closeDialog, Dialog, openDialog } from "../ui/dialog.tsx";
import { editsOf, formOf } from "./choices.ts";
import { AgentField, bound, Field, RuleFields } from "./fields.tsx";
import { Footer } from "./footer.tsx";
import { useSubmit } from "./submit.ts";

export const openEdit = (task: Task) => openDialog(<Edit task={task} />);

function Edit({ task }: { task: Task }) {
  const [before] = useState(() => formOf(task));
  const form = useSignal(before);
  const { handlers, ...sending } = useSubmit(async () => {
    await call("task.edit", { id: task.id, ...editsOf(form.value, before) });
    closeDialog();
  });
  return (
    <Dialog title={`Edit task ${task.id}`}>
      <form class="fields" {...handlers}>
        <Field label="Title" wide>
          <input required autofocus {...bound(form, "title")} />
        </Field>
        {task.head === null ? (
          <Field label="Brief" wide>
            <textarea class="brief" required {...bound(form, "brief")} />
          </Field>
        ) : (
          <p class="muted whole">The agent has been given the brief. To change what it should do, send feedback.</p>
        )}
        <AgentField form={form} name="agent" required />
        <AgentField form={form} name="judge" />
        <RuleFields form={form} />
        <Footer label="Save" {...sending} />
      </form>
    </Dialog>
  );
}
