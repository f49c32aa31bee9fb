import { Argument } from "commander";
import { Refusal } from "../../../shared/errors.ts";
import type { Params } from "../../../shared/methods.ts";
import { ask } from "../daemon.ts";
import { attachOption, editorOption, ontoOption, projectOption, withLastingChoices } from "../input/options.ts";
import { sendProse } from "../input/prose.ts";
import { paragraph } from "../terminal/flow.ts";
import { answer, type Output, verb } from "../verb.ts";
import { newSchedule, scheduleList } from "../views/schedules.ts";

type Options = Output & Partial<Omit<Params<"schedule.add">, "cron" | "brief">> & { editor?: boolean };
type Words = (string | undefined)[];

const USAGE = 'xonectl schedule add "0 3 * * 1" "what to do"';

const ACTIONS = {
  async add([cron, given]: Words, { json, editor, project = process.cwd(), ...choices }: Options) {
    if (cron === undefined) throw new Refusal("usage", "Give a cron expression and a brief, each in quotes.", USAGE);
    const draft = async () => ({ guide: `Say what to do in ${project} at each run.` });
    const added = await sendProse({ noun: "brief", given, editor, usage: USAGE, draft }, (brief) =>
      ask("schedule.add", { cron, project, brief, ...choices }),
    );
    answer({ json }, added, newSchedule);
  },

  async ls([extra]: Words, { json, ...others }: Options) {
    if (extra !== undefined || Object.keys(others).length > 0) {
      throw new Refusal("usage", "ls takes nothing but --json.", "xonectl schedule ls");
    }
    answer({ json }, await ask("schedule.list", {}), scheduleList);
  },

  async rm([id = "", extra]: Words, output: Options) {
    if (!/^[1-9]\d{0,14}$/.test(id) || extra !== undefined) {
      throw new Refusal("usage", "Give the id of one schedule.", "xonectl schedule ls");
    }
    const removed = await ask("schedule.remove", { id: Number(id) });
    answer(output, removed, ({ title }, width) =>
      paragraph(`Schedule ${id} is removed, and its tasks stay: ${title}`, width),
    );
  },
};

export const schedule = withLastingChoices(
  verb("schedule", {
    summary: "Queue a task again and again",
    details:
      "A run is left out while the task of the one before has not ended. Runs that were missed while the daemon was not running are made up by one.",
    examples: [
      'xonectl schedule add "0 3 * * 1" "Update the dependencies" --tz Europe/Paris',
      "xonectl schedule ls",
      "xonectl schedule rm 1",
    ],
  }),
)
  .addArgument(new Argument("[action]", "What to do").choices(Object.keys(ACTIONS)).default("ls"))
  .argument("[cron-or-id]", "For add: minute, hour, day, month and weekday, in quotes. For rm: the schedule's id")
  .argument("[brief]", 'What to do; "-" reads stdin; without it, your editor opens')
  .option("--tz <zone>", "The time zone, such as Europe/Paris (default: this machine's)")
  .addOption(projectOption("A folder in the repository (default: this one)"))
  .addOption(ontoOption())
  .addOption(attachOption())
  .addOption(editorOption())
  .action((action: keyof typeof ACTIONS, first: Words[0], second: Words[0], options: Options) =>
    ACTIONS[action]([first, second], options),
  );
