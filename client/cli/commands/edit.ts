import { Option } from "commander";
import { ask } from "../daemon.ts";
import { type Choices, editorOption, idArgument, opposite, withChoices } from "../input/options.ts";
import { sendProse } from "../input/prose.ts";
import { answerWithTask, type Output, verb } from "../verb.ts";

type Options = Output & Choices & { brief?: string; editor?: boolean; defaultJudge?: boolean; defaultChecks?: boolean };

export const edit = withChoices(
  verb("edit", {
    summary: "Change a queued or parked task",
    details:
      "With no option, your editor opens on the brief. The brief can change only before the first turn; after that, use feedback.",
    examples: [
      "xonectl edit 7",
      'xonectl edit 7 --check "npm test" --judge none',
      "xonectl edit 7 --brief - < brief.md",
    ],
  }).option("--brief <text>", 'The new brief; "-" reads stdin'),
)
  .addArgument(idArgument())
  .addOption(opposite("after", "Start from the target, without the predecessor's work"))
  .addOption(new Option("--default-judge", "Go back to the default judge").conflicts("judge"))
  .addOption(new Option("--default-checks", "Go back to the project's checks").conflicts(["check", "noCheck"]))
  .addOption(editorOption())
  .action(async (id: number, { json, brief: given, editor, defaultJudge, defaultChecks, ...chosen }: Options) => {
    const choices = { ...chosen, ...(defaultJudge && { judge: null }), ...(defaultChecks && { check: null }) };
    const send = (brief?: string) => ask("task.edit", { id, brief, ...choices });
    const keepsBrief = given === undefined && !editor && Object.keys(choices).length > 0;
    const usage = `xonectl edit ${id} --brief "what to do"`;
    const draft = async () => ({ start: (await ask("task.get", { id })).brief, guide: `The brief of task ${id}.` });
    answerWithTask(
      { json },
      await (keepsBrief ? send() : sendProse({ noun: "brief", given, editor, usage, draft }, send)),
    );
  });
