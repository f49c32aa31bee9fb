import { project as filtered, projects } from "../board/filter.tsx";
import { withUploads } from "../link/bridge.ts";
import { call, session } from "../link/daemon.ts";
import { taskPath } from "../state/route.ts";
import { kept, stored } from "../state/stored.ts";
import { Sentence } from "../text/sentence.tsx";
import { closeDialog, Dialog, openDialog } from "../ui/dialog.tsx";
import { homeRelative } from "../ui/standing.tsx";
import { toast } from "../ui/toasts.tsx";
import { AttachButton, FileChips, takingFiles } from "./attachments.tsx";
import { BLANK, choicesOf } from "./choices.ts";
import { AgentField, bound, Field, RuleFields } from "./fields.tsx";
import { Footer } from "./footer.tsx";
import { useSubmit } from "./submit.ts";

const form = stored("new task", BLANK);
const files = kept<File[]>("new task's files", []);

export function openAdd(): void {
  const { brief, project } = form.value;
  const likely = (!brief && filtered.value) || project || session.folder;
  form.value = { ...BLANK, ...form.value, project: homeRelative(likely) };
  openDialog(<Add />);
}

async function add(): Promise<void> {
  const { brief, project, onto } = form.value;
  const where = { project: project.trim().replace(/^~(?=\/|$)/, () => session.home), onto: onto.trim() || undefined };
  const params = { brief, ...where, ...choicesOf(form.value, BLANK) };
  const { id, notes } = await withUploads(files.value, (attach) => call("task.add", { ...params, attach }));
  form.value = { ...BLANK, project };
  files.value = [];
  closeDialog();
  const said = (
    <>
      <a class="link" href={taskPath(id)}>
        Task {id}
      </a>{" "}
      is queued.
      {notes.map((note) => (
        <p class="muted" key={note}>
          <Sentence text={note} />
        </p>
      ))}
    </>
  );
  toast(said, { stays: notes.length > 0 });
}

function Add() {
  const { handlers, ...sending } = useSubmit(add);
  return (
    <Dialog title="New task">
      <form class="fields" {...handlers} {...takingFiles(files)}>
        <textarea
          class="brief whole"
          aria-label="Brief"
          placeholder={
            "Say what to do, and how to tell that it is done.\nThe first line is the title. Drop or paste files to attach them."
          }
          required
          autofocus
          {...bound(form, "brief")}
        />
        <div class="chips whole">
          <FileChips files={files} />
        </div>
        <Field label="Project">
          <input list="projects" required spellcheck={false} autocomplete="off" {...bound(form, "project")} />
          <datalist id="projects">
            {projects.value.map((folder) => (
              <option key={folder} value={homeRelative(folder)} />
            ))}
          </datalist>
        </Field>
        <AgentField form={form} name="agent" />
        <details class="whole">
          <summary>More choices</summary>
          <div class="fields">
            <Field label="Onto branch">
              <input placeholder="The one checked out" spellcheck={false} {...bound(form, "onto")} />
            </Field>
            <AgentField form={form} name="judge" />
            <RuleFields form={form} />
          </div>
        </details>
        <Footer label="Add task" {...sending}>
          <AttachButton files={files} />
        </Footer>
      </form>
    </Dialog>
  );
}
