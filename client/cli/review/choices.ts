import { Refusal } from "../../../shared/errors.ts";
import type { Task } from "../../../shared/task.ts";
import { sendFeedback } from "../commands/feedback.ts";
import { showTask } from "../commands/show.ts";
import { ask, askWithProgress, withDaemon } from "../daemon.ts";
import { showDiff } from "../reading.ts";
import { withPrompt } from "../terminal/prompt.ts";
import { stdout } from "../terminal/screen.ts";
import { line } from "../terminal/text.ts";
import { landingLines } from "../views/landing.ts";
import { standing } from "../views/standing.ts";

export interface Choice {
  key: string;
  label: string;
  /** It changes the task, so the task must still be what the person was shown. */
  decides?: boolean;
  run(task: Task): Promise<void>;
}

const diff = (key: string, label: string, onlyNew: boolean): Choice => ({
  key,
  label,
  run: ({ id }) => withDaemon((daemon) => showDiff(daemon, { id, new: onlyNew })),
});

const decision = (key: string, label: string, make: (id: number) => Promise<Task>, undo?: string): Choice => ({
  key,
  label,
  decides: true,
  async run({ id }) {
    stdout.write(standing(await make(id), stdout.width), undo ? line(`  To undo: xonectl ${undo} ${id}`) : null);
  },
});

const LAND: Choice = {
  key: "l",
  label: "land",
  decides: true,
  async run({ id }) {
    stdout.write(landingLines(await askWithProgress("Landing", "task.land", { ids: [id] }), stdout.width));
  },
};

async function write(id: number): Promise<Task> {
  const cancelled = new Refusal("invalid", "Nothing was sent.", "");
  stdout.write(line("Type one line, or only Enter for your editor. Ctrl-C cancels."));
  const text = await withPrompt(cancelled, (prompt) => prompt.ask("> "));
  return text === "" ? sendFeedback([id], undefined) : ask("task.feedback", { id, text });
}

/** What can be done with a parked or done task. `hasNew`: it has changed since the person's last look. */
export function choicesFor({ state, reason, base, head }: Task, hasNew: boolean): Choice[] {
  const isQuestion = reason?.code === "question";
  return [
    ...(hasNew ? [diff("d", "new", true), diff("w", "whole", false)] : []),
    !hasNew && head !== base && diff("d", "diff", false),
    { key: "s", label: "show", run: ({ id }: Task) => showTask(id) },
    (state === "done" || reason?.code === "land-failed") && LAND,
    isQuestion ? decision("a", "answer", write) : decision("f", "feedback", write),
    state === "parked" && !isQuestion && decision("r", "retry", (id) => ask("task.retry", { id })),
    decision("x", "discard", (id) => ask("task.discard", { id }), "restore"),
  ].filter((choice) => choice !== false);
}
