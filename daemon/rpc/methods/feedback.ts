import { rm } from "node:fs/promises";
import { Refusal } from "../../../shared/errors.ts";
import type { Attachment } from "../../../shared/task.ts";
import { withAttachments } from "../../queue/attachments.ts";
import { acceptText } from "../../queue/choices.ts";
import { FRESH_ALLOWANCE } from "../../queue/queue.ts";
import { spellQuotes } from "../../report/quotes.ts";
import type { Daemon, Handler } from "../handler.ts";

interface Letter {
  id: number;
  text: string;
  added: Attachment[];
}

/** Whatever can be refused comes first, and then one write gives it to every task. */
export const feedback: Handler<"task.feedback"> = async ({ id, also, text, quotes = [], attach }, daemon) => {
  const { store, queue } = daemon;
  if (text === undefined && !quotes.some((quote) => quote.text)) {
    throw new Refusal("invalid", "The feedback is empty.", "Give a text, for all of it or for a quote.");
  }
  const tasks = [...new Set([id, ...(also ?? [])])].map((each) => queue.get(each, "feedback"));
  const letters: Letter[] = [];
  try {
    for (const task of tasks) {
      const whole = acceptText("feedback", [...(await spellQuotes(task, quotes)), text ?? ""].join("\n\n"));
      const files = { sources: attach, taskFolder: queue.folderOf(task), existing: task.attachments };
      letters.push({ id: task.id, text: whole, added: await withAttachments(files, (added) => added) });
    }
    store.write(() => post(letters, daemon));
  } catch (error) {
    for (const { path } of letters.flatMap(({ added }) => added)) await rm(path, { force: true });
    throw error;
  }
  const others = also && queue.describeAll(tasks.slice(1).map((task) => queue.get(task.id)));
  return { ...queue.describe(queue.get(id)), others };
};

function post(letters: Letter[], { store, queue }: Daemon): void {
  // Successors go first, since reopening a task may reopen them, and that would not count as sending them back.
  for (const { id, text, added } of letters.toSorted((a, b) => b.id - a.id)) {
    // Its attempt may have ended while the files were copied.
    const task = queue.get(id, "feedback");
    const names = added.map(({ name }) => name);
    store.messages.post(id, "feedback", text, names);
    store.events.append(id, { type: "feedback", text });
    store.tasks.update(id, { ...FRESH_ALLOWANCE, attachments: [...task.attachments, ...added] });
    if (task.state !== "parked" && task.state !== "done") continue;
    queue.transition(task, { state: "queued" });
    store.history.markSentBack(id);
  }
}
