import { createReadStream, realpathSync } from "node:fs";
import { Option } from "commander";
import { readTaskFile } from "../../../shared/decode.ts";
import { Refusal } from "../../../shared/errors.ts";
import type { Params, Result } from "../../../shared/methods.ts";
import { ask, askPatiently } from "../daemon.ts";
import { fetchIssue, parseIssue } from "../input/issue.ts";
import { attachOption, editorOption, ontoOption, projectOption, withChoices } from "../input/options.ts";
import { sendProse } from "../input/prose.ts";
import { setUpIfNew } from "../setup/first-use.ts";
import { canAsk } from "../terminal/prompt.ts";
import { stderr, stdout } from "../terminal/screen.ts";
import { answer, answerWithTask, type Output, verb } from "../verb.ts";
import { addedEntries, plannedEntries } from "../views/batch.ts";
import { nextStep, warning } from "../views/phrases.ts";

type Choices = Omit<Params<"task.add">, "brief">;
type Options = Output & Partial<Choices> & { editor?: boolean; file?: string; dryRun?: boolean; issue?: string };

export const add = withChoices(
  verb("add", {
    summary: "Queue a task, or a file of them",
    details: "It starts from the last commit of the branch that is checked out, and never touches your checkout.",
    examples: [
      'xonectl add "Fix the crash on an empty file"',
      'xonectl add "Match this design" --attach mockup.png --check "npm run e2e"',
      "xonectl add - --project ~/src/app --onto develop < brief.md",
      "xonectl add --file tasks.md --dry-run",
      'xonectl add --issue 42 "Keep the old flag working"',
    ],
  }),
)
  .argument("[brief]", 'What to do; "-" reads stdin; without it, your editor opens')
  .addOption(projectOption("A folder in the repository (default: this one)"))
  .addOption(ontoOption())
  .addOption(attachOption())
  .addOption(editorOption())
  .addOption(
    new Option("-f, --file <file>", "Add a task for each ## heading or list item that is new").conflicts([
      "title",
      "editor",
      "issue",
    ]),
  )
  .option("--dry-run", "With --file: show how it is read, and add nothing")
  .option("--issue <number>", "Take the task from a GitHub issue, through gh", parseIssue)
  .action(async (given: string | undefined, { json, editor, file, dryRun, issue, ...rest }: Options) => {
    const choices = { ...rest, project: rest.project ?? process.cwd() };
    if (file === undefined ? dryRun : given !== undefined) {
      const cause = file === undefined ? "--dry-run is for --file." : "Give a brief or --file, not both.";
      throw new Refusal("usage", cause, "xonectl add --file tasks.md --dry-run");
    }
    // Before the brief is written, so that backing out of the questions loses none.
    if (canAsk(json)) await setUpIfNew();
    if (file !== undefined) return addFile(file, { ...choices, dryRun }, { json });

    const { notes, ...task } = await addOne(given, { editor, issue }, choices);
    warn(notes);
    answerWithTask({ json }, task, stdout.isTerminal && nextStep(`xonectl attach ${task.id}`, stdout.width, "  "));
  });

const warn = (notes: string[]) => notes.length > 0 && stderr.write(notes.map((note) => warning(note, stderr.width)));

function addOne(given: string | undefined, { editor, issue }: Options, choices: Choices): Promise<Result<"task.add">> {
  const guide = `Say what to do in ${choices.project}, and how to tell that it is done.\nThe first line is the title.`;
  const source = { noun: "brief", given, editor, usage: 'xonectl add "what to do"', draft: async () => ({ guide }) };
  if (issue === undefined) return sendProse(source, (brief) => ask("task.add", { ...choices, brief }));

  const found = fetchIssue(issue, choices.project);
  if (found.isClosed) warn(["The issue is closed."]);
  const send = (brief?: string) => ask("task.addIssue", { ...choices, issue: found.issue, brief });
  const draft = async () => ({ guide: `Your own words about ${found.issue.url}` });
  return given === undefined && !editor ? send() : sendProse({ ...source, draft }, send);
}

async function addFile(path: string, params: Choices & { dryRun?: boolean }, output: Output): Promise<void> {
  const isStream = path === "-" || /^\/dev\/(stdin|fd\/)/.test(path);
  const text = await (path === "-"
    ? readTaskFile(process.stdin, "The input")
    : readTaskFile(createReadStream(path), path));
  const file = isStream ? undefined : realpathSync(path);
  const { tasks, entries, notes } = await askPatiently("Reading the tasks", "batch.add", { ...params, text, file });
  warn(notes);
  if (params.dryRun) return answer(output, entries, plannedEntries);
  const next = stdout.isTerminal && tasks.length > 0 && nextStep("xonectl preflight", stdout.width);
  answer(output, tasks, (_, width) => [addedEntries(entries, width), next]);
}
