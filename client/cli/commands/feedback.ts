import { InvalidArgumentError } from "commander";
import type { Quote } from "../../../shared/methods/task.ts";
import { ask } from "../daemon.ts";
import { attachOption, each, editorOption, parseId } from "../input/options.ts";
import { sendProse } from "../input/prose.ts";
import { line } from "../terminal/text.ts";
import { answer, type Output, verb } from "../verb.ts";
import { standing } from "../views/standing.ts";

type Options = Output & { attach?: string[]; editor?: boolean; quote?: Quote[] };
type Ids = [number, ...number[]];

export const feedback = verb("feedback", {
  summary: "Answer or correct a task's agent",
  details:
    "A parked or done task is queued again. A running one gets the message as soon as its agent can take it. Of several tasks, all get it or none does.",
  examples: [
    'xonectl feedback 7 "Use PostgreSQL"',
    'xonectl feedback 7 "This leaks the handle" --quote src/db.ts:41-44',
    'xonectl feedback 3,4,7 "Add a line to the changelog"',
    'xonectl feedback 7 "The menu overlaps the title" --attach screenshot.png',
    "npm test 2>&1 | xonectl feedback 7 -",
  ],
})
  .argument("<id>", "The task's id, or several with commas between them", parseIds)
  .argument("[text]", 'The message; "-" reads stdin; without it, your editor opens')
  .option("-q, --quote <place>", "Quote lines of the task's head, as PATH:LINE[-LINE] (repeatable)", each(parseQuote))
  .addOption(attachOption())
  .addOption(editorOption())
  .action(async (ids: Ids, given: string | undefined, { json, ...options }: Options) => {
    answer({ json }, await sendFeedback(ids, given, options), ({ others = [], ...task }, width) => [
      line("Feedback sent."),
      [task, ...others].map((one) => standing(one, width)),
    ]);
  });

export function sendFeedback(ids: Ids, given: string | undefined, { attach, editor, quote }: Options = {}) {
  const [id, ...also] = ids;
  const usage = `xonectl feedback ${ids} "your message"`;
  const draft = async () => {
    const tasks = await Promise.all(ids.map((id) => ask("task.get", { id })));
    const guides = tasks.map(
      ({ id, title, reason }) => `Feedback for task ${id}: ${title}${reason ? `\n\n${reason.message}` : ""}`,
    );
    return { guide: guides.join("\n\n") };
  };
  return sendProse({ noun: "feedback", given, editor, usage, draft }, (text) =>
    ask("task.feedback", { id, text, attach, quotes: quote, also: also.length > 0 ? also : undefined }),
  );
}

function parseIds(text: string): Ids {
  const [first = "", ...others] = text.split(",").map((id) => id.trim());
  return [parseId(first), ...others.map(parseId)];
}

/** Also as compilers and grep print a place, with a column or a colon after it. */
function parseQuote(text: string): Quote {
  const [, path, first, last] = /^(?:\.\/)?(.+?):([1-9]\d{0,8})(?:-([1-9]\d{0,8})|:\d+)?:?$/s.exec(text.trim()) ?? [];
  if (!path) throw new InvalidArgumentError("Give a path and lines, such as src/db.ts:41 or src/db.ts:41-44.");
  return { path, line: Number(first), endLine: Number(last ?? first) };
}
