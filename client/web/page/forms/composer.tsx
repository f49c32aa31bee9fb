import { MessageSquare } from "lucide-preact";
import type { Task } from "../../../../shared/task.ts";
import { count } from "../../../words.ts";
import { whereIs } from "../diff/comments.ts";
import { withUploads } from "../link/bridge.ts";
import { call } from "../link/daemon.ts";
import { focusSoon } from "../state/keys.ts";
import { Failure } from "../ui/notice.tsx";
import { toast } from "../ui/toasts.tsx";
import { AttachButton, Chip, FileChips, takingFiles } from "./attachments.tsx";
import { draftOf } from "./draft.ts";
import { useSubmit } from "./submit.ts";

function promptFor({ state, reason }: Task): string {
  if (reason?.code === "question") return "Answer the agent";
  return state === "done" || state === "parked" ? "Ask for a change" : "Write to the agent";
}

/** Sends the message, the line comments and the files as one piece of feedback. Until that succeeds, all are kept. */
export function Composer({ task }: { task: Task }) {
  const { message, comments, files } = draftOf(task);
  const written = Object.entries(comments.value).filter(([, { text }]) => text.trim());
  const isEmpty = !message.value.trim() && written.length === 0;

  const forget = (places: string[]) => {
    comments.value = Object.fromEntries(Object.entries(comments.value).filter(([place]) => !places.includes(place)));
  };
  const { handlers, isBusy, error } = useSubmit(async () => {
    if (isEmpty) return focusSoon(`#message-${task.id}`);
    const sent = files.value;
    const [text, quotes] = [message.value.trim() || undefined, written.map(([, comment]) => comment)];
    await withUploads(sent, (attach) => call("task.feedback", { id: task.id, text, quotes, attach }));
    message.value = "";
    files.value = files.value.filter((file) => !sent.includes(file));
    forget(written.map(([place]) => place));
    toast(task.state === "running" ? "Sent. The agent gets it as soon as it can." : `Sent. Task ${task.id} is queued.`);
  });

  return (
    <form class="composer" aria-label={`Feedback on task ${task.id}`} {...handlers} {...takingFiles(files)}>
      {error !== undefined && <Failure error={error} />}
      <div class="chips">
        {written.map(([place, comment]) => (
          <Chip
            key={place}
            name={whereIs(comment)}
            title={comment.text}
            remove={() => forget([place])}
            icon={MessageSquare}
          />
        ))}
        <FileChips files={files} />
      </div>
      <div class="composer-box">
        <textarea
          id={`message-${task.id}`}
          rows={1}
          aria-label="Message to the agent"
          placeholder={promptFor(task)}
          readOnly={isBusy}
          value={message.value}
          onInput={(event) => (message.value = event.currentTarget.value)}
          onKeyDown={(event) => event.key === "Escape" && event.currentTarget.blur()}
        />
        <AttachButton files={files} />
        <button type="submit" class={isEmpty ? "button" : "button primary"} title="Ctrl-Enter" aria-busy={isBusy}>
          Send{written.length > 0 && ` ${count(written.length, "comment")}`}
        </button>
      </div>
    </form>
  );
}
